#include <algorithm>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/list_access.h"
#include "compiler/lowering/list_concat.h"
#include "compiler/lowering/list_pieces.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

absl::Status ReturnList(Op& op, const absl::StatusOr<List>& list) {
  RETURN_IF_ERROR(list.status());
  return op.Return(*list);
}

absl::Status Reserve(Op& op) {
  ASSIGN_OR_RETURN(const PartialDims declared, ElementShapeInput(op, 0));
  ASSIGN_OR_RETURN(const Dim count, CountInput(op, 1));
  const bool is_empty = op.node().Is("EmptyTensorList");
  ASSIGN_OR_RETURN(List list,
                   NewList(op, op.attr("element_dtype").type(), declared, is_empty ? 0 : count));
  if (is_empty) list.max_length = op.assume().Pin(count);
  return op.Return(list);
}

absl::StatusOr<Array> Rows(Op& op, int index) {
  if (!std::holds_alternative<Array>(op.items()[index]))
    return Unimplemented("it works on %v", op.node().input_types[index]);
  if (op.input(index).rank() == 0) return InvalidArgument("the tensor is a scalar");
  return op.input(index);
}

absl::Status ReturnRows(Op& op, Array rows) {
  ASSIGN_OR_RETURN(const PartialDims declared, ElementShapeInput(op, 1));
  if (!Fits(op, declared, ir::Part(rows.dims(), 1)))
    return Unimplemented("the elements do not fit element_shape");
  ASSIGN_OR_RETURN(List list, NewList(op, rows.dtype(), declared, rows.dims()[0]));
  list.elements = rows;
  list.is_set = Splat(list.is_set.Number(1), list.is_set.dims());
  return op.Return(list);
}

absl::Status FromTensor(Op& op) {
  ASSIGN_OR_RETURN(const Array rows, Rows(op, 0));
  return ReturnRows(op, rows);
}

absl::Status Split(Op& op) {
  ASSIGN_OR_RETURN(const Array rows, Rows(op, 0));
  ASSIGN_OR_RETURN(const PartialDims declared, ElementShapeInput(op, 1));
  RETURN_IF_ERROR(CheckFits(op, WithAnyLength(declared), rows.dims()));
  if (op.input(2).rank() != 1) return InvalidArgument("the lengths are no vector");
  ASSIGN_OR_RETURN(const Dims lengths, op.Known(2));
  // This looks at the example alone, since guards on the order of the lengths would serve few
  // calls.
  const auto differ = [&](const Dim& a, const Dim& b) {
    return op.assume().Example(a) != op.assume().Example(b);
  };
  if (!lengths.empty() && std::ranges::adjacent_find(lengths, differ) == lengths.end()) {
    ASSIGN_OR_RETURN(const Array pieces, EqualPieces(op, rows, 2));
    return ReturnRows(op, pieces);
  }
  Dim total = 0;
  for (const Dim& length : lengths) {
    if (!op.assume().AtMost(0, length) || !op.assume().AtMost(length, rows.dims()[0]))
      return InvalidArgument("a length is out of range");
    total += length;
  }
  if (!op.assume().Equal(total, rows.dims()[0]))
    return InvalidArgument("the lengths do not split the tensor");
  return ReturnList(op, SplitIntoPieces(op, rows, lengths, declared));
}

// `index` is a scalar for one element, or a vector for a stack of them.
absl::StatusOr<List> Set(Op& op, List list, Array index, Array value) {
  const Dims dims = ir::Part(value.dims(), index.rank());
  const bool stays_stacked =
      !list.pieces.has_value() &&
      (!list.elements.has_value() ||
       op.assume().Example(ir::Part(list.elements.dims(), 1)) == op.assume().Example(dims));
  if (stays_stacked) {
    RETURN_IF_ERROR(RequireElements(op, list, dims));
    index = CheckedIndex(index, list.length());
    list.elements = ScatterSlices(list.elements, index.dims(), {index}, value);
  } else {
    ASSIGN_OR_RETURN(list, SetPieces(op, list, index, value));
  }
  list.is_set = ScatterSlices(list.is_set, index.dims(), {index}, list.is_set.Number(1));
  return list;
}

absl::StatusOr<List> ScatterRows(Op& op, const List& list, int first) {
  ASSIGN_OR_RETURN(const Array rows, Rows(op, first));
  const Array indices = op.input(first + 1);
  if (!op.assume().Equal(indices.size(), rows.dims()[0]))
    return InvalidArgument("the indices do not match the rows");
  return Set(op, list, Reshape(indices, {rows.dims()[0]}), rows);
}

absl::Status Scatter(Op& op) {
  ASSIGN_OR_RETURN(const PartialDims declared, ElementShapeInput(op, 2));
  ASSIGN_OR_RETURN(const Dim count, op.num_inputs() > 3 ? CountInput(op, 3) : Dim(-1));
  ASSIGN_OR_RETURN(List list,
                   NewList(op, op.node().input_types[0], declared, count == -1 ? 0 : count));
  ASSIGN_OR_RETURN(const Array rows, Rows(op, 0));
  RETURN_IF_ERROR(CheckFits(op, declared, ir::Part(rows.dims(), 1)));
  ASSIGN_OR_RETURN(list, count == -1 ? Grown(op, list, 1) : list);
  return ReturnList(op, ScatterRows(op, list, 0));
}

absl::Status ScatterIntoExisting(Op& op) {
  ASSIGN_OR_RETURN(List list, InputList(op, op.node().input_types[1]));
  if (op.input(2).rank() != 1) return InvalidArgument("the indices are no vector");
  ASSIGN_OR_RETURN(list, Grown(op, list, 2));
  return ReturnList(op, ScatterRows(op, list, 1));
}

absl::Status SetItem(Op& op) {
  ASSIGN_OR_RETURN(List list, InputList(op, op.node().input_types[2]));
  if (op.input(1).rank() != 0) return InvalidArgument("the index is no scalar");
  RETURN_IF_ERROR(CheckFits(op, list.declared, op.input(2).dims()));
  ASSIGN_OR_RETURN(list,
                   op.attr("resize_if_index_out_of_bounds").boolean() ? Grown(op, list, 1) : list);
  return ReturnList(op, Set(op, list, op.input(1), op.input(2)));
}

absl::Status PushBack(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, op.node().input_types[1]));
  if (list.max_length != -1 && op.assume().AtMost(list.max_length, list.length()))
    return InvalidArgument("the list is full");
  RETURN_IF_ERROR(CheckFits(op, list.declared, op.input(1).dims()));
  ASSIGN_OR_RETURN(const List longer, Resized(op, list, list.length() + 1));
  return ReturnList(
      op, Set(op, longer, {op.builder(), op.builder().Integer(DataType::kInt32, list.length())},
              op.input(1)));
}

absl::Status Resize(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, DataType::kInvalid));
  ASSIGN_OR_RETURN(const Dim length, CountInput(op, 1));
  return ReturnList(op, Resized(op, list, length));
}

absl::Status Length(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, DataType::kInvalid));
  return op.Return(Array(op.builder(), op.builder().Integer(DataType::kInt32, list.length())));
}

absl::Status ElementShape(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, DataType::kInvalid));
  if (!list.declared.has_value())
    return op.Return(Array(op.builder(), op.builder().Integer(op.output_dtype(), -1)));
  return op.Return(IntegerVector(op, *list.declared));
}

void CheckSomeAreSet(Array is_set) {
  Check(Reduce(Opcode::kOr, is_set, AxisRange(0, is_set.rank())),
        "elements are not set, and their shape is not known");
}

absl::StatusOr<Array> Get(Op& op, const List& list, Array index, int shape_input) {
  if (list.pieces.has_value()) {
    ASSIGN_OR_RETURN(const List chosen, StackPieces(op, list, index));
    RETURN_IF_ERROR(PrepareToRead(op, chosen, shape_input).status());
    return Reshape(chosen.elements, ir::Join(index.dims(), ir::Part(chosen.elements.dims(), 1)));
  }
  ASSIGN_OR_RETURN(const bool has_shape, PrepareToRead(op, list, shape_input));
  index = CheckedIndex(index, list.length());
  if (!has_shape) CheckSomeAreSet(GatherSlices(list.is_set, index.dims(), {index}));
  return GatherSlices(list.elements, index.dims(), {index});
}

absl::Status GetItems(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, op.output_dtype()));
  Array index = op.input(1);
  if (op.node().Is("TensorListGather")) {
    index = Reshape(index, {index.size()});
  } else if (index.rank() != 0) {
    return InvalidArgument("the index is no scalar");
  }
  ASSIGN_OR_RETURN(const Array items, Get(op, list, index, 2));
  return op.Return(items);
}

absl::Status PopBack(Op& op) {
  ASSIGN_OR_RETURN(const List list, InputList(op, op.output_dtype(1)));
  ASSIGN_OR_RETURN(const List shorter, Resized(op, list, list.length() - 1));
  ASSIGN_OR_RETURN(
      const Array last,
      Get(op, list, {op.builder(), op.builder().Integer(DataType::kInt32, shorter.length())}, 1));
  return op.ReturnAll({shorter, last});
}

absl::Status Stack(Op& op) {
  ASSIGN_OR_RETURN(List list, InputList(op, op.output_dtype()));
  const int64_t expected = op.attr("num_elements").integer();
  if (expected != -1 && !op.assume().Equal(list.length(), expected))
    return InvalidArgument("num_elements is not the list's length");
  if (list.pieces.has_value()) {
    ASSIGN_OR_RETURN(
        list, StackPieces(op, list, Iota(op.builder(), DataType::kInt32, {list.length()}, 0)));
  }
  ASSIGN_OR_RETURN(const bool has_shape, PrepareToRead(op, list, 1));
  if (!has_shape) CheckSomeAreSet(list.is_set);
  return op.Return(list.elements);
}

}  // namespace

void AddListRules(Rules& rules) {
  const auto add = [&](std::initializer_list<std::string_view> ops, absl::Status (*lower)(Op&)) {
    rules.Add(ops, {.lower = lower, .inputs = Rule::Inputs::kAny});
  };
  add({"EmptyTensorList", "TensorListReserve"}, Reserve);
  add({"TensorListFromTensor"}, FromTensor);
  add({"TensorListSplit"}, Split);
  add({"TensorListScatter", "TensorListScatterV2"}, Scatter);
  add({"TensorListScatterIntoExistingList"}, ScatterIntoExisting);
  add({"TensorListSetItem"}, SetItem);
  add({"TensorListPushBack"}, PushBack);
  add({"TensorListPopBack"}, PopBack);
  add({"TensorListResize"}, Resize);
  add({"TensorListLength"}, Length);
  add({"TensorListElementShape"}, ElementShape);
  add({"TensorListGetItem", "TensorListGather"}, GetItems);
  add({"TensorListStack"}, Stack);
  add({"TensorListConcat", "TensorListConcatV2"}, ConcatList);
}

}  // namespace runnel::lowering

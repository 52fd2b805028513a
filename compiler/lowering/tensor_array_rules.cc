#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/list_access.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

// Each element has a tally, to which a write and a read add these amounts. The tally then shows a
// second write, a write after a read and a second read, even where one op repeats an index.
constexpr int kWrite = 1, kRead = 2;

bool Has(const TensorArray& array, std::string_view option) {
  return array.list.origin->attrs[option].boolean();
}

absl::StatusOr<TensorArray*> InputArray(Op& op, DataType dtype) {
  const auto* handle = std::get_if<TensorArrayHandle>(op.items().data());
  if (handle == nullptr) return Unimplemented("its TensorArray comes from outside the region");
  TensorArray& array = op.context().tensor_arrays[handle->index];
  if (dtype != DataType::kInvalid && dtype != array.list.dtype)
    return InvalidArgument("the TensorArray holds %v", array.list.dtype);
  return &array;
}

Array AllIndices(Op& op, const Dim& count) {
  return Iota(op.builder(), DataType::kInt32, {count}, 0);
}

// Gives the tallies at `index`, with this use combined into them.
Array Tally(TensorArray& array, Array index, Opcode combiner, int use) {
  Array& tallies = array.list.is_set;
  tallies = ScatterSlices(tallies, index.dims(), {index}, tallies.Number(use), combiner);
  return GatherSlices(tallies, index.dims(), {index});
}

// Here and in the next function, `index` is a scalar for one element, or a vector for a stack of
// them.
absl::Status Store(Op& op, TensorArray& array, Array index, Array value) {
  if (index.size() == 0) return op.Return(op.items().back());
  const Dims dims = ir::Part(value.dims(), index.rank());
  RETURN_IF_ERROR(CheckFits(op, array.list.declared, dims));
  RETURN_IF_ERROR(RequireElements(op, array.list, dims));
  index = CheckedIndex(index, array.list.length());
  Check(Tally(array, index, Opcode::kAdd, kWrite) == kWrite,
        "an element has already been written or read");
  array.list.elements = ScatterSlices(array.list.elements, index.dims(), {index}, value);
  if (Has(array, "identical_element_shapes")) array.knows_shape = array.knows_shape.Number(1);
  return op.Return(op.items().back());
}

absl::StatusOr<Array> Load(TensorArray& array, Array index) {
  if (!array.list.elements.has_value())
    return Unimplemented("the TensorArray is read before its elements have a shape");
  index = CheckedIndex(index, array.list.length());
  Check((GatherSlices(array.list.is_set, index.dims(), {index}) != 0) | array.knows_shape,
        "an element is unwritten, and its shape is not known");
  const bool clears = Has(array, "clear_after_read");
  Check(Tally(array, index, clears ? Opcode::kAdd : Opcode::kMax, kRead) <= kWrite + kRead,
        "an element has been read before");
  return GatherSlices(array.list.elements, index.dims(), {index});
}

absl::Status Create(Op& op) {
  if (op.input(0).rank() != 0) return InvalidArgument("the size is no scalar");
  ASSIGN_OR_RETURN(const Dim size, CountInput(op, 0));
  const PartialDims declared = DimsOf(op.attr("element_shape").shape());
  ASSIGN_OR_RETURN(List list, NewList(op, op.attr("dtype").type(), declared, size));
  ir::Builder& b = op.builder();
  list.is_set = Zeros(b, DataType::kInt32, {size});
  std::vector<TensorArray>& arrays = op.context().tensor_arrays;
  arrays.push_back({list, {b, b.Scalar(DataType::kBool, IsFullyKnown(declared) ? 1 : 0)}});
  return op.ReturnAll(
      {TensorArrayHandle{arrays.size() - 1}, Array(b, b.Scalar(DataType::kFloat32, 0))});
}

absl::Status Write(Op& op) {
  ASSIGN_OR_RETURN(TensorArray * array, InputArray(op, op.node().input_types[2]));
  const Array index = op.input(1), value = op.input(2);
  const size_t rank = op.node().Is("TensorArrayScatterV3") ? 1 : 0;
  if (index.rank() != rank || value.rank() < rank ||
      !op.assume().Equal(index.dims(), ir::Part(value.dims(), 0, rank)))
    return InvalidArgument("the indices do not match the value");
  if (Has(*array, "dynamic_size")) {
    ASSIGN_OR_RETURN(array->list, Grown(op, array->list, 1));
  }
  return Store(op, *array, index, value);
}

absl::Status Split(Op& op) {
  ASSIGN_OR_RETURN(TensorArray * array, InputArray(op, op.node().input_types[1]));
  ASSIGN_OR_RETURN(const Array pieces, EqualPieces(op, op.input(1), 2));
  const Dim count = pieces.dims()[0];
  if (Has(*array, "dynamic_size") && op.assume().AtMost(array->list.length(), count)) {
    ASSIGN_OR_RETURN(array->list, Resized(op, array->list, count));
  }
  if (!op.assume().Equal(array->list.length(), count))
    return InvalidArgument("the lengths do not match the size");
  return Store(op, *array, AllIndices(op, count), pieces);
}

absl::Status Read(Op& op) {
  ASSIGN_OR_RETURN(TensorArray * array, InputArray(op, op.output_dtype()));
  if (op.input(1).rank() != 0) return InvalidArgument("the index is no scalar");
  ASSIGN_OR_RETURN(const Array element, Load(*array, op.input(1)));
  return op.Return(element);
}

absl::Status Gather(Op& op) {
  ASSIGN_OR_RETURN(TensorArray * array, InputArray(op, op.output_dtype()));
  const Array indices = op.input(1);
  if (indices.rank() != 1) return InvalidArgument("the indices are no vector");
  const PartialDims given = DimsOf(op.attr("element_shape").shape());
  ASSIGN_OR_RETURN(const PartialDims known, Unify(op, given, array->list.declared));
  if (indices.size() == 0 && !IsFullyKnown(given))
    return Unimplemented("there are no elements, and their shape is not known");
  if (IsFullyKnown(known)) {
    RETURN_IF_ERROR(RequireElements(op, array->list, *known));
    array->knows_shape = array->knows_shape.Number(1);
  }
  ASSIGN_OR_RETURN(const Array rows, Load(*array, indices));
  if (!Fits(op, given, ir::Part(rows.dims(), 1)))
    return Unimplemented("element_shape does not fit the TensorArray");
  return op.Return(rows);
}

absl::Status Concat(Op& op) {
  ASSIGN_OR_RETURN(TensorArray * array, InputArray(op, op.output_dtype()));
  const Dim count = array->list.length();
  if (count == 0) return Unimplemented("there are no elements");
  ASSIGN_OR_RETURN(const Array pieces, Load(*array, AllIndices(op, count)));
  if (pieces.rank() < 2) return InvalidArgument("the elements are scalars");
  const Dim length = pieces.dims()[1];
  const Dims row = ir::Part(pieces.dims(), 2);
  RETURN_IF_ERROR(CheckFits(op, DimsOf(op.attr("element_shape_except0").shape()), row));
  return op.ReturnAll(
      {Reshape(pieces, ir::Join({count * length}, row)),
       Splat({op.builder(), op.builder().Integer(DataType::kInt64, length)}, {count})});
}

absl::Status Size(Op& op) {
  ASSIGN_OR_RETURN(const TensorArray* array, InputArray(op, DataType::kInvalid));
  return op.Return(array->list.is_set.Integer(array->list.length()));
}

}  // namespace

void AddTensorArrayRules(Rules& rules) {
  const auto add = [&](std::initializer_list<std::string_view> ops, absl::Status (*lower)(Op&)) {
    rules.Add(ops, {.lower = lower, .inputs = Rule::Inputs::kAny});
  };
  add({"TensorArrayV3"}, Create);
  add({"TensorArrayWriteV3", "TensorArrayScatterV3"}, Write);
  add({"TensorArraySplitV3"}, Split);
  add({"TensorArrayReadV3"}, Read);
  add({"TensorArrayGatherV3"}, Gather);
  add({"TensorArrayConcatV3"}, Concat);
  add({"TensorArraySizeV3"}, Size);
}

}  // namespace runnel::lowering

#include "compiler/lowering/list_concat.h"

#include <algorithm>

#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/list_access.h"
#include "compiler/lowering/list_pieces.h"

namespace runnel::lowering {
namespace {

// Returns the element shape that the op gives. TensorListConcat, unlike V2, ignores the list's own
// element shape and the first size in its attribute.
absl::StatusOr<PartialDims> GivenShape(Op& op, const List& list) {
  PartialDims shape = DimsOf(op.attr("element_shape").shape());
  if (op.num_inputs() > 1) {
    ASSIGN_OR_RETURN(const PartialDims input, ElementShapeInput(op, 1));
    ASSIGN_OR_RETURN(shape, Unify(op, input, list.declared));
  }
  if (shape.has_value() && shape->empty()) return InvalidArgument("the elements are scalars");
  return op.num_inputs() > 1 ? shape : WithAnyLength(shape);
}

// Returns the sizes after the first, which all the elements share. `element` is the shape of one
// that is set, if any is. As in TensorFlow, that is ignored if the list's own element shape is
// fully known.
absl::StatusOr<Dims> RowDims(const List& list, const PartialDims& given, const Dims* element) {
  if (element != nullptr && element->empty()) return InvalidArgument("the elements are scalars");
  if (element != nullptr && !IsFullyKnown(list.declared)) return ir::Part(*element, 1);
  if (given.has_value() && IsFullyKnown(ir::Part(*given, 1))) return ir::Part(*given, 1);
  return InvalidArgument("the element shape is not known past its first axis");
}

// Concatenates a list whose elements have one shape. If an unset element would have another length
// or none, a check leaves the call to the executor.
absl::Status ConcatStacked(Op& op, const List& list, const PartialDims& given) {
  const Dims dims = ir::Part(list.elements.dims(), 1);
  ASSIGN_OR_RETURN(const Dims row, RowDims(list, given, &dims));
  RETURN_IF_ERROR(CheckFits(op, given, dims));
  const Array length(op.builder(), op.builder().Integer(DataType::kInt64, dims[0]));
  if (!IsFullyKnown(given)) {
    Check(Reduce(IsFullyKnown(list.declared) ? Opcode::kAnd : Opcode::kOr, list.is_set, {0}),
          "elements are not set, and their shape is not known");
  }
  if (op.num_inputs() > 2 && op.input(2).size() != 0) {
    const Array leading = Reshape(op.input(2), {op.input(2).size()});
    const Dim count = op.assume().Clamp(leading.size(), 0, list.length());
    Check(Slice(list.is_set, 0, 0, count) | (Slice(leading, 0, 0, count) == length),
          "an unset element has another length than the rest");
  }
  return op.ReturnAll({Reshape(list.elements, ir::Join({list.length() * dims[0]}, row)),
                       Splat(length, {list.length()})});
}

// Returns the length of unset element `index`: its entry in leading_dims, or else the length that
// all the others have.
absl::StatusOr<Dim> UnsetLength(Op& op, const List& list, const PartialDims& given, size_t index) {
  Dim length = given.has_value() ? given->front() : -1;
  ASSIGN_OR_RETURN(const Dims leading, op.num_inputs() > 2 ? op.Known(2) : Dims());
  const auto first_set = std::ranges::find_if(*list.pieces, &Array::has_value);
  if (index < leading.size()) {
    length = leading[index];
  } else if (first_set != list.pieces->end() && !IsFullyKnown(list.declared)) {
    const auto agrees = [&](const Array& piece) {
      return !piece.has_value() || op.assume().Equal(piece.dims()[0], first_set->dims()[0]);
    };
    length = std::ranges::all_of(*list.pieces, agrees) ? first_set->dims()[0] : -1;
  }
  if (op.assume().AtMost(0, length)) return length;
  return InvalidArgument("an element is not set, and nothing gives its length");
}

absl::Status ConcatPieces(Op& op, const List& list, const PartialDims& given) {
  Arrays pieces = *list.pieces;
  const auto first_set = std::ranges::find_if(pieces, &Array::has_value);
  ASSIGN_OR_RETURN(const Dims row,
                   RowDims(list, given, first_set == pieces.end() ? nullptr : &first_set->dims()));
  for (const Array& piece : pieces) {
    if (!piece.has_value()) continue;
    RETURN_IF_ERROR(CheckFits(op, given, piece.dims()));
    RETURN_IF_ERROR(CheckFits(op, ir::Join({-1}, row), piece.dims()));
  }
  Dims lengths;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].has_value()) {
      ASSIGN_OR_RETURN(const Dim length, UnsetLength(op, list, given, i));
      if (!op.assume().AtMost(length, INT32_MAX)) return Unimplemented("an element is too long");
      // Like any other array, the zeros must be empty in every call or in none.
      if (!op.assume().AtMost(1, length)) op.assume().Pin(length);
      pieces[i] = Zeros(op.builder(), list.dtype, ir::Join({length}, row));
    }
    pieces[i] = Reshape(pieces[i], ir::Join({lengths.emplace_back(pieces[i].dims()[0])}, row));
  }
  return op.ReturnAll({pieces.empty() ? Zeros(op.builder(), list.dtype, ir::Join({0}, row))
                                      : Concatenate(pieces, 0),
                       IntegerVector(op, lengths, /*output=*/1)});
}

}  // namespace

absl::Status ConcatList(Op& op) {
  ASSIGN_OR_RETURN(List list, InputList(op, op.output_dtype()));
  ASSIGN_OR_RETURN(const PartialDims given, GivenShape(op, list));
  const std::optional<std::vector<bool>> is_set = KnownSetElements(op, list);
  const bool has_gaps =
      is_set.has_value() && (is_set->empty() || std::ranges::count(*is_set, false) > 0);
  if (list.elements.has_value() && !has_gaps) return ConcatStacked(op, list, given);
  ASSIGN_OR_RETURN(list, InPieces(op, list));
  return ConcatPieces(op, list, given);
}

}  // namespace runnel::lowering

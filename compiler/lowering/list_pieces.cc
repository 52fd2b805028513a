#include "compiler/lowering/list_pieces.h"

#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/list_access.h"

namespace runnel::lowering {
namespace {

Array RowOf(Array rows, int64_t index) {
  return Reshape(Slice(rows, 0, index, 1), ir::Part(rows.dims(), 1));
}

absl::StatusOr<std::vector<int64_t>> KnownIndices(Op& op, const List& list, Array index) {
  const std::optional<Dims> known = op.context().known.Integers(index.value());
  if (!known.has_value())
    return Unimplemented("the list's elements differ in shape, and the index depends on the data");
  std::vector<int64_t> indices;
  for (const Dim& number : *known) {
    const int64_t at = indices.emplace_back(op.assume().Pin(number));
    if (at < 0 || at >= std::ssize(*list.pieces))
      return InvalidArgument("an index is out of range");
  }
  return indices;
}

}  // namespace

std::optional<std::vector<bool>> KnownSetElements(Op& op, const List& list) {
  if (!list.length().is_constant() || list.length().constant() > List::kMostPieces)
    return std::nullopt;
  std::vector<bool> is_set;
  for (const Term& flag : op.context().known.Peek(list.is_set.value())) {
    if (flag.source != nullptr || !flag.offset.is_constant()) return std::nullopt;
    is_set.push_back(flag.offset != 0);
  }
  return is_set;
}

absl::StatusOr<List> InPieces(Op& op, List list) {
  if (list.pieces.has_value()) return list;
  op.assume().Pin(list.length());
  const std::optional<std::vector<bool>> is_set = KnownSetElements(op, list);
  if (!is_set.has_value())
    return Unimplemented(
        "the list's elements differ in shape, and it is long or is filled by a loop or a branch");
  list.pieces.emplace(is_set->size());
  for (int64_t i = 0; i < std::ssize(*is_set); ++i) {
    if ((*is_set)[i]) (*list.pieces)[i] = RowOf(list.elements, i);
  }
  list.elements = {};
  return list;
}

absl::StatusOr<List> SplitIntoPieces(Op& op, Array rows, const Dims& lengths,
                                     const PartialDims& declared) {
  if (std::ssize(lengths) > List::kMostPieces)
    return Unimplemented("the list has over %d elements that differ in shape", List::kMostPieces);
  ASSIGN_OR_RETURN(List list, NewList(op, rows.dtype(), declared, std::ssize(lengths)));
  list.elements = {};
  list.is_set = Splat(list.is_set.Number(1), list.is_set.dims());
  list.pieces.emplace();
  for (Dim begin = 0; const Dim& length : lengths) {
    if (!Fits(op, declared, list.pieces->emplace_back(Slice(rows, 0, begin, length)).dims()))
      return Unimplemented("the elements do not fit element_shape");
    begin += length;
  }
  return list;
}

absl::StatusOr<List> SetPieces(Op& op, const List& list, Array index, Array value) {
  if (!Fits(op, list.declared, ir::Part(value.dims(), index.rank())))
    return Unimplemented("an element does not fit the list");
  ASSIGN_OR_RETURN(List changed, InPieces(op, list));
  ASSIGN_OR_RETURN(const std::vector<int64_t> indices, KnownIndices(op, changed, index));
  for (int64_t i = 0; i < std::ssize(indices); ++i)
    (*changed.pieces)[indices[i]] = index.rank() == 0 ? value : RowOf(value, i);
  return changed;
}

absl::StatusOr<List> StackPieces(Op& op, List list, Array index) {
  ASSIGN_OR_RETURN(const std::vector<int64_t> indices, KnownIndices(op, list, index));
  if (indices.empty()) return Unimplemented("it reads none of elements that differ in shape");
  const Array first = (*list.pieces)[indices[0]];
  Arrays rows;
  for (const int64_t at : indices) {
    const Array piece = (*list.pieces)[at];
    if (!piece.has_value())
      return Unimplemented("it reads an unset element among some that differ in shape");
    if (!op.assume().Equal(piece.dims(), first.dims()))
      return InvalidArgument("elements that differ in shape cannot be stacked");
    rows.push_back(Reshape(piece, ir::Join({1}, first.dims())));
  }
  list.pieces.reset();
  list.elements = rows.size() == 1 ? rows[0] : Concatenate(rows, 0);
  list.is_set = Splat(list.is_set.Number(1), {std::ssize(rows)});
  return list;
}

}  // namespace runnel::lowering

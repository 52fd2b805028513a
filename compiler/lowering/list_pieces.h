#ifndef RUNNEL_COMPILER_LOWERING_LIST_PIECES_H_
#define RUNNEL_COMPILER_LOWERING_LIST_PIECES_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

// Lists whose elements differ in shape. Such a list holds each element as a separate array, a
// piece. The shape that an access gives then depends on its index, so these functions decline an
// index that is not known when the code is compiled.
namespace runnel::lowering {

// Returns which of the list's elements are set, if that is the same in every call and the list has
// at most List::kMostPieces.
std::optional<std::vector<bool>> KnownSetElements(Op& op, const List& list);

// Converts the list to pieces, unless it already has that form.
absl::StatusOr<List> InPieces(Op& op, List list);

// Returns a list of the consecutive slices of `rows` that have these lengths.
absl::StatusOr<List> SplitIntoPieces(Op& op, Array rows, const Dims& lengths,
                                     const PartialDims& declared);

// In SetPieces and StackPieces, `index` is a scalar for one element, or a vector for a stack of
// them.
absl::StatusOr<List> SetPieces(Op& op, const List& list, Array index, Array value);
// Returns a stacked list of just the pieces at `index`, which must all have one shape.
absl::StatusOr<List> StackPieces(Op& op, List list, Array index);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_PIECES_H_

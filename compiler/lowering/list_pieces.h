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

// Which of the list's elements are set, if that is the same in every call and it has few enough.
std::optional<std::vector<bool>> KnownSetElements(Op& op, const List& list);

// The same list in pieces, if it is not yet.
absl::StatusOr<List> InPieces(Op& op, List list);

// A list of the consecutive slices of `rows` that have these lengths.
absl::StatusOr<List> SplitIntoPieces(Op& op, Array rows, const Dims& lengths,
                                     const PartialDims& declared);

// In these two, `index` is a scalar for one element, or a vector for a stack of them.
absl::StatusOr<List> SetPieces(Op& op, const List& list, Array index, Array value);
// A stacked list of just those pieces, which must have one shape.
absl::StatusOr<List> StackPieces(Op& op, List list, Array index);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_PIECES_H_

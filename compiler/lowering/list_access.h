#ifndef RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_
#define RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// Helpers that the rules of TensorLists and TensorArrays share. If an op would fail in only some
// calls, depending on which elements are set, the helpers decline it.

absl::StatusOr<List> InputList(Op& op, DataType dtype);
absl::StatusOr<PartialDims> ElementShapeInput(Op& op, int index);
// Returns input `index`, which must be an int32 scalar that is known at compile time.
absl::StatusOr<Dim> CountInput(Op& op, int index);

// Returns a list with no element set, whose origin is the op.
absl::StatusOr<List> NewList(Op& op, DataType dtype, const PartialDims& declared,
                             const Dim& length);
absl::StatusOr<List> Resized(Op& op, List list, const Dim& length);
// Makes the list long enough for the indices in input `index`, which must be known.
absl::StatusOr<List> Grown(Op& op, const List& list, int index);
// Cuts `rows` by the lengths in input `index`, which must all be equal, and stacks the pieces.
absl::StatusOr<Array> EqualPieces(Op& op, Array rows, int index);

PartialDims DimsOf(const Shape& shape);
// Returns `dims` with the first size unknown.
PartialDims WithAnyLength(PartialDims dims);
bool IsFullyKnown(const PartialDims& dims);
bool Fits(Op& op, const PartialDims& allowed, const Dims& dims);
absl::Status CheckFits(Op& op, const PartialDims& allowed, const Dims& dims);
// Merges what two partial shapes say, and fails if they disagree.
absl::StatusOr<PartialDims> Unify(Op& op, const PartialDims& a, const PartialDims& b);
// Fails unless the list's elements have the dimensions `dims`. If their shape was unknown so far,
// the function records it and asks for another attempt at lowering.
absl::Status RequireElements(Op& op, const List& list, const Dims& dims);

// Checks that the elements can be read with the shape in input `index`. Returns whether that shape
// and the list's own together are fully known, in which case an unset element reads as zeros.
absl::StatusOr<bool> PrepareToRead(Op& op, const List& list, int index);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_

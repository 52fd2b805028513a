#ifndef RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_
#define RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// Where only some calls would fail, by which of a list's elements are set, these decline.

absl::StatusOr<List> InputList(Op& op, DataType dtype);
absl::StatusOr<PartialDims> ElementShapeInput(Op& op, int index);
// An int32 scalar that is known when the code is compiled.
absl::StatusOr<Dim> CountInput(Op& op, int index);

// A list with nothing set, whose origin is the op.
absl::StatusOr<List> NewList(Op& op, DataType dtype, const PartialDims& declared,
                             const Dim& length);
absl::StatusOr<List> Resized(Op& op, List list, const Dim& length);
// Makes the list long enough for the indices in input `index`, which must be known.
absl::StatusOr<List> Grown(Op& op, const List& list, int index);
// Cuts `rows` by the lengths in input `index`, which must all be equal, and stacks the pieces.
absl::StatusOr<Array> EqualPieces(Op& op, Array rows, int index);

PartialDims DimsOf(const Shape& shape);
// The same, but with the first size unknown.
PartialDims WithAnyLength(PartialDims dims);
bool IsFullyKnown(const PartialDims& dims);
bool Fits(Op& op, const PartialDims& allowed, const Dims& dims);
absl::Status CheckFits(Op& op, const PartialDims& allowed, const Dims& dims);
// All that the two say. It fails if they disagree.
absl::StatusOr<PartialDims> Unify(Op& op, const PartialDims& a, const PartialDims& b);
// Fails unless the list's elements have the dimensions `dims`, or asks for another attempt in which
// they have.
absl::Status RequireElements(Op& op, const List& list, const Dims& dims);

// Checks that the elements can be read as those of the shape in input `index`. Returns whether that
// and the list's own say what the shape is, so that one that is not set is sure to read as zeros.
absl::StatusOr<bool> PrepareToRead(Op& op, const List& list, int index);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_ACCESS_H_

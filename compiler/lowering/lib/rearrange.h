#ifndef RUNNEL_COMPILER_LOWERING_LIB_REARRANGE_H_
#define RUNNEL_COMPILER_LOWERING_LIB_REARRANGE_H_

#include <span>
#include <vector>

#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

using Axes = std::vector<size_t>;

// Returns begin, begin + 1, ..., end - 1.
Axes AxisRange(size_t begin, size_t end);

Array View(Array x, Dims dims, Layout layout);
Array Reshape(Array x, Dims dims);
Array Splat(Array scalar, Dims dims);
Array Zeros(ir::Builder& builder, DataType dtype, Dims dims);
// Returns an array in which each element is its own coordinate along `axis`.
Array Iota(ir::Builder& builder, DataType dtype, Dims dims, size_t axis);

// Broadcasts `x` to `dims`. Axis i of `x` becomes axis `axes[i]` of the result, or repeats along it
// if its size is 1.
Array Spread(Array x, Dims dims, const Axes& axes);
// Broadcasts `x` to `dims` as NumPy does, by aligning the last axes.
Array BroadcastTo(Array x, Dims dims);
Array Transpose(Array x, const Axes& order);
Array Slice(Array x, size_t axis, const Dim& begin, const Dim& size);
// Returns `x` with `slice` written over it, from `begin` on along `axis`.
Array ReplaceSlice(Array x, size_t axis, const Dim& begin, Array slice);
Array Concatenate(const Arrays& parts, size_t axis);

// Reduces `x` over `axes`, which must be sorted.
Array Reduce(Opcode combiner, Array x, const Axes& axes);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_REARRANGE_H_

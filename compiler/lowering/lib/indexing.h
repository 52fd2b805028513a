#ifndef RUNNEL_COMPILER_LOWERING_LIB_INDEXING_H_
#define RUNNEL_COMPILER_LOWERING_LIB_INDEXING_H_

#include <optional>
#include <vector>

#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

// A position along an axis whose elements lie `stride` apart, known only at run time.
struct Coordinate {
  Array value;
  Dim stride;
};

// `index` in a dtype that has arithmetic.
Array AsIndex(Array index);
// AsIndex, after a check that every element is in [0, limit).
Array CheckedIndex(Array index, const Dim& limit);

// Each coordinate is a scalar, or has `dims` or those of `updates`.
Array ViewAt(Array x, Dims dims, Layout layout, const std::vector<Coordinate>& coordinates);
Array UpdateAt(Array x, Array updates, Layout layout, const std::vector<Coordinate>& coordinates,
               std::optional<Opcode> combiner = {});

// In these, `indices` has an array for each of the first axes of `x`, all of the dimensions
// `outer`, and in range. The slices that they name are stacked as [outer..., the other axes of
// x...].
Array GatherSlices(Array x, const Dims& outer, const Arrays& indices);
// Applies the slices in order. `updates` may also be a scalar.
Array ScatterSlices(Array x, const Dims& outer, const Arrays& indices, Array updates,
                    std::optional<Opcode> combiner = {});

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_INDEXING_H_

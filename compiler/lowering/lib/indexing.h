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

// Converts `index` to a dtype that has arithmetic in the IR.
Array AsIndex(Array index);
// Returns AsIndex(index), after a run-time check that every element is in [0, limit).
Array CheckedIndex(Array index, const Dim& limit);

// ViewAt reads and UpdateAt writes at positions that are known only at run time. Each coordinate is
// a scalar, or has the dimensions `dims`, or those of `updates`.
Array ViewAt(Array x, Dims dims, Layout layout, const std::vector<Coordinate>& coordinates);
Array UpdateAt(Array x, Array updates, Layout layout, const std::vector<Coordinate>& coordinates,
               std::optional<Opcode> combiner = {});

// Gathers slices of `x` into the shape [outer..., the remaining axes of x...]. `indices` has an
// array for each of the leading axes of `x`. Each has the dimensions `outer`, and must be in range.
Array GatherSlices(Array x, const Dims& outer, const Arrays& indices);
// Writes the slices that GatherSlices would read, in order. `updates` may also be a scalar.
Array ScatterSlices(Array x, const Dims& outer, const Arrays& indices, Array updates,
                    std::optional<Opcode> combiner = {});

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_INDEXING_H_

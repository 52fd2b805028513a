#ifndef RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_
#define RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_

#include "absl/functional/function_ref.h"
#include "compiler/lowering/lib/array.h"
#include "framework/ops/window.h"

namespace runnel::lowering {

// The largest window for which a formula with a term for each tap is still quick to compile.
inline constexpr int64_t kMostUnrolledTaps = 81;

// [batch, rows, columns, window's rows, window's columns, channels], for a window in two
// dimensions.
Array Patches(Array x, const Window& window, const Dims& output, Array padding);

// What one place in the window sees: [batch, rows, columns, channels].
Array Tap(Array patches, int64_t row, int64_t column);

// Combines a term for each place in a window, row by row.
Array CombineTaps(Opcode combiner, int64_t rows, int64_t columns,
                  absl::FunctionRef<Array(int64_t row, int64_t column)> term);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_

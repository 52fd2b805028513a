#ifndef RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_
#define RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_

#include "absl/functional/function_ref.h"
#include "compiler/lowering/lib/array.h"
#include "framework/ops/window.h"

namespace runnel::lowering {

// A *tap* is one position in a window. Formulas have a term for each tap, so windows with more taps
// than this would be slow to compile.
inline constexpr int64_t kMostUnrolledTaps = 81;

// Returns the patch of `x` under a 2-D window at each output position, in the shape [batch, rows,
// columns, window's rows, window's columns, channels].
Array Patches(Array x, const Window& window, const Dims& output, Array padding);

// Returns one tap of every patch, in the shape [batch, rows, columns, channels].
Array Tap(Array patches, int64_t row, int64_t column);

// Combines a term for each tap of a window, row by row.
Array CombineTaps(Opcode combiner, int64_t rows, int64_t columns,
                  absl::FunctionRef<Array(int64_t row, int64_t column)> term);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_WINDOWS_H_

#ifndef RUNNEL_KERNELS_CPU_SIMD_BINARY_LOOPS_H_
#define RUNNEL_KERNELS_CPU_SIMD_BINARY_LOOPS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "framework/tensor/data_type.h"

namespace runnel {

// An operand of a loop over rows. Steps and strides count elements.
struct RowOperand {
  const void* data;
  int64_t step = 1;  // The step within a row is 1, or 0 to repeat one element.
  int64_t row_stride = 0;
};

// The inner loop of an elementwise op with two operands, for one dtype.
struct BinaryLoop {
  // Fills `rows` dense rows of `count` elements. `out` may be an operand that is dense too. Returns
  // null on success, and otherwise the error's message.
  const char* (*run)(const RowOperand& x, const RowOperand& y, void* out, int64_t rows,
                     int64_t count) = nullptr;
  double nanoseconds = 0;  // This is the rough time for one element.
};

// Returns the loop of the op called `name`. Its `run` is null if there is no such loop.
BinaryLoop FindBinaryLoop(std::string_view name, DataType dtype);
std::vector<std::string_view> BinaryLoopNames();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_BINARY_LOOPS_H_

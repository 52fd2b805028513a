#ifndef RUNNEL_KERNELS_CPU_SIMD_UNARY_LOOPS_H_
#define RUNNEL_KERNELS_CPU_SIMD_UNARY_LOOPS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "framework/tensor/data_type.h"

namespace runnel {

// The inner loop of an elementwise op with one operand, for one dtype.
struct UnaryLoop {
  // `out` may be `in`.
  void (*run)(const void* in, void* out, int64_t count, float alpha) = nullptr;
  double nanoseconds = 0;  // This is the rough time for one element.
};

// Returns the loop of the op or activation called `name`. Its `run` is null if there is no such
// loop.
UnaryLoop FindUnaryLoop(std::string_view name, DataType dtype);
std::vector<std::string_view> UnaryLoopNames();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_UNARY_LOOPS_H_

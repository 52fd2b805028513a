#ifndef RUNNEL_KERNELS_CPU_SIMD_REDUCE_LOOPS_H_
#define RUNNEL_KERNELS_CPU_SIMD_REDUCE_LOOPS_H_

#include <cstdint>
#include <string_view>

#include "framework/tensor/data_type.h"

namespace runnel {

// The inner loops of one reduction, for one dtype.
struct ReduceLoops {
  // Reduces each of `rows` dense rows to one element.
  void (*rows)(const void* in, void* out, int64_t rows, int64_t length) = nullptr;
  // Reduces `length` rows, `stride` elements apart, to one row of `count` elements.
  void (*columns)(const void* in, void* out, int64_t length, int64_t stride,
                  int64_t count) = nullptr;
};

// `name` is Sum, Prod, Max, Min, All or Any. The loops are null if there are none.
ReduceLoops FindReduceLoops(std::string_view name, DataType dtype);

// Softmax, or its logarithm, of each of `rows` dense rows. `out` may be `in`.
using SoftmaxLoop = void (*)(const void* in, void* out, int64_t rows, int64_t length,
                             bool logarithm);
SoftmaxLoop FindSoftmaxLoop(DataType dtype);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIMD_REDUCE_LOOPS_H_

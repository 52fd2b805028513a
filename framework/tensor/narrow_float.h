#ifndef RUNNEL_FRAMEWORK_TENSOR_NARROW_FLOAT_H_
#define RUNNEL_FRAMEWORK_TENSOR_NARROW_FLOAT_H_

#include <cstdint>

#include "framework/tensor/data_type.h"

namespace runnel {

// These functions convert between float and `dtype`, which is float16 or bfloat16. Narrowing rounds
// to nearest, with ties to even.
void WidenToFloat(DataType dtype, const uint16_t* from, float* to, int64_t count);
void NarrowFromFloat(DataType dtype, const float* from, uint16_t* to, int64_t count);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_NARROW_FLOAT_H_

#ifndef RUNNEL_KERNELS_CPU_UPDATE_LOOPS_H_
#define RUNNEL_KERNELS_CPU_UPDATE_LOOPS_H_

#include <string_view>

#include "framework/tensor/data_type.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {

// As FindBinaryLoop, for AddV2, Sub, Mul, Div, Minimum and Maximum on one row, but for all numeric
// dtypes: what is updated in place cannot be widened as a value can.
BinaryLoop FindUpdateLoop(std::string_view name, DataType dtype);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_UPDATE_LOOPS_H_

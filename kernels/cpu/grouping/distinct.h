#ifndef RUNNEL_KERNELS_CPU_GROUPING_DISTINCT_H_
#define RUNNEL_KERNELS_CPU_GROUPING_DISTINCT_H_

#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// The distinct values among some elements, numbered in the order in which they first appear.
struct Distinct {
  Ints ids;     // For each element, its value's number.
  Ints firsts;  // For each value, the first element that has it.
};

inline constexpr TypeSet kDistinguishableTypes =
    kIntegerTypes |
    TypeSet{DataType::kFloat32, DataType::kFloat64, DataType::kBool, DataType::kString};

// Zero equals minus zero, and each NaN differs from everything.
Distinct Distinguish(const Tensor& elements);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_DISTINCT_H_

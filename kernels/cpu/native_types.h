#ifndef RUNNEL_KERNELS_CPU_NATIVE_TYPES_H_
#define RUNNEL_KERNELS_CPU_NATIVE_TYPES_H_

#include <cstdint>

#include "framework/tensor/data_type.h"

namespace runnel {

// The dtypes that arithmetic kernels are compiled for. Narrower ones are widened to these.
inline constexpr TypeSet kNativeTypes = {DataType::kFloat32, DataType::kFloat64, DataType::kInt32,
                                         DataType::kInt64};

template <typename Visitor>
bool VisitNativeType(DataType dtype, Visitor&& visit) {
  return VisitType<float, double, int32_t, int64_t>(dtype, visit);
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_NATIVE_TYPES_H_

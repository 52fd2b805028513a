#ifndef RUNNEL_KERNELS_CPU_REDUCTION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_REDUCTION_KERNELS_H_

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/simd/reduce_loops.h"

namespace runnel {

// Reductions and softmax.
void RegisterReductionKernels(KernelRegistry& kernels);

// Reduces the middle axis of `in` into `out`.
void ReduceAxis(const ReduceLoops& loops, const AxisPlan& axis, const Tensor& in, Tensor& out,
                Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_REDUCTION_KERNELS_H_

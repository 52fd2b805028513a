#ifndef RUNNEL_KERNELS_COMMON_OUTPUT_VIEWS_H_
#define RUNNEL_KERNELS_COMMON_OUTPUT_VIEWS_H_

#include "framework/execution/kernel.h"
#include "framework/ops/block_copy.h"

namespace runnel {

inline bool IsView(const KernelContext& c, const BlockCopy& copy) {
  return copy.IsWholeOutput(c.output_shape(copy.output));
}

// Sets the outputs of a CopyPlan that can share an input's memory, on any device.
inline void SetOutputViews(KernelContext& c) {
  for (const BlockCopy& copy : c.plan<CopyPlan>().copies) {
    if (!IsView(c, copy)) continue;
    c.output(copy.output) = c.input(copy.input).View(c.output_shape(copy.output), copy.from.offset);
  }
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_OUTPUT_VIEWS_H_

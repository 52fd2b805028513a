#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_WEIGHTS_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_WEIGHTS_H_

#include "absl/status/statusor.h"
#include "framework/base/parallel.h"
#include "framework/tensor/tensor.h"
#include "framework/weights/panels.h"
#include "framework/weights/weight.h"

namespace runnel {

// The forms of a float32 weight that a DotKernel reads. `panels` has one matrix, which is all of
// the weight, as it is or transposed.

// A weight that is stored in bfloat16 is packed in place, and any other is rounded to nearest.
absl::StatusOr<Tensor> Bfloat16Panels(Weight& weight, const Panels& panels, Workers& workers);

// Weights as `level * column scale * channel scale`. Each column's largest magnitude is level 127.
// An input channel whose weights are all small is then stretched to use the levels too, and its
// inputs are multiplied by its scale instead. Those tend to be the outliers among a row's inputs,
// so both factors lose less.
struct Int8Weights {
  // Each tap of the weight has a row for each of `channels`.
  static absl::StatusOr<Int8Weights> Of(Weight& weight, const Panels& panels, int64_t channels,
                                        Workers& workers);

  Tensor form;  // It starts with the panels, and holds the scales.
  const float* column_scales;
  const float* channel_scales;  // They are padded to a multiple of kInt8BlockChannels.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_WEIGHTS_H_

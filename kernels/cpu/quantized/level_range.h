#ifndef RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_RANGE_H_
#define RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_RANGE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "framework/execution/kernel.h"
#include "kernels/cpu/quantized/level_loops.h"

namespace runnel {

// The floats that the levels of a dtype stand for. TensorFlow converts between the two in double
// for single numbers and in float for whole tensors, and the results differ, so both ways are here.
struct LevelRange {
  // That of the op's input `tensor`, whose bounds are the inputs from `first_bound` on.
  static LevelRange OfInput(const KernelContext& c, int tensor, int first_bound);
  // The range in which the product of two levels is the level of the product.
  static LevelRange OfProduct(const LevelRange& a, const LevelRange& b);

  int64_t lowest() const;
  int64_t highest() const;
  absl::Status CheckNotEmpty() const;
  // Writes the bounds to the op's last two outputs.
  void SetOutputs(KernelContext& c) const;

  // In double. A level may lie outside the dtype's, unless it is clamped.
  float ValueOf(int64_t level) const;
  int64_t LevelOf(float value) const;
  int32_t ClampedLevelOf(float value) const;

  DataType dtype;
  float low, high;
};

// In float.
class Quantizer {
 public:
  explicit Quantizer(const LevelRange& range);

  int32_t operator()(float value) const {
    const float level = RoundAway(value * scale_) - offset_;
    return static_cast<int32_t>(std::min(std::max(lowest_, level), highest_));
  }

 private:
  float scale_, offset_, lowest_, highest_;
};

// From the levels of one range to those of another, through floats.
class Requantizer {
 public:
  Requantizer(const LevelRange& from, const LevelRange& to);

  int32_t operator()(int32_t level) const {
    return quantize_(origin_ + static_cast<float>(level) * step_);
  }

 private:
  float origin_, step_;
  Quantizer quantize_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_RANGE_H_

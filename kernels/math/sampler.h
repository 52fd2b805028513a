#ifndef RUNNEL_KERNELS_MATH_SAMPLER_H_
#define RUNNEL_KERNELS_MATH_SAMPLER_H_

#include <cmath>
#include <cstdint>

#include "kernels/math/elementwise.h"
#include "kernels/math/float_math.h"

namespace runnel::math {

// Maps the coordinates of one axis of a resized image to those of the original. The arithmetic is
// float32 on purpose: which pixel a boundary falls on must agree with TensorFlow.
class Sampler {
 public:
  struct Pair {
    int64_t low, high;
    float fraction;
  };

  Sampler(int64_t input, int64_t output, bool aligns_corners, bool centers)
      : last_(input - 1), aligns_corners_(aligns_corners ? 1 : 0), shift_(centers ? 0.5F : 0.0F) {
    const int64_t inset = aligns_corners && output > 1 ? 1 : 0;
    scale_ = static_cast<float>(input - inset) / static_cast<float>(output - inset);
  }

  RUNNEL_ELEMENTWISE int64_t Nearest(int64_t at) const {
    const float position = Position(at);
    return Inside(aligns_corners_ != 0 ? std::round(position) : std::floor(position));
  }

  // Where `at` falls among the original's pixels, each of which lies at its index.
  RUNNEL_ELEMENTWISE float Source(int64_t at) const { return Position(at) - shift_; }

  RUNNEL_ELEMENTWISE Pair Around(int64_t at) const {
    const float position = Source(at), low = std::floor(position);
    return {Inside(low), Inside(std::ceil(position)), position - low};
  }

 private:
  RUNNEL_ELEMENTWISE float Position(int64_t at) const {
    return (static_cast<float>(at) + shift_) * scale_;
  }
  RUNNEL_ELEMENTWISE int64_t Inside(float position) const {
    return Clamp(static_cast<int64_t>(position), int64_t{0}, last_);
  }

  // There is no padding, since a GPU's commands are compared by their bytes.
  int64_t last_, aligns_corners_;
  float shift_, scale_;
};

}  // namespace runnel::math

#endif  // RUNNEL_KERNELS_MATH_SAMPLER_H_

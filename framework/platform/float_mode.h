#ifndef RUNNEL_FRAMEWORK_PLATFORM_FLOAT_MODE_H_
#define RUNNEL_FRAMEWORK_PLATFORM_FLOAT_MODE_H_

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace runnel {

// For its lifetime, the calling thread rounds to nearest, traps on nothing, and flushes denormals
// to zero as TensorFlow's kernels do. The host's mode and flags come back afterwards.
class ScopedFloatMode {
 public:
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

#if defined(__aarch64__)
  ScopedFloatMode() : mode_(__builtin_arm_rsr64("fpcr")), flags_(__builtin_arm_rsr64("fpsr")) {
    // Writing the mode drains the pipeline of some processors, so a nested scope does not.
    if (mode_ != kFlushToZero) __builtin_arm_wsr64("fpcr", kFlushToZero);
  }
  ~ScopedFloatMode() {
    if (mode_ != kFlushToZero) __builtin_arm_wsr64("fpcr", mode_);
    __builtin_arm_wsr64("fpsr", flags_);
  }

 private:
  // This one bit flushes both operands and results. As on x86-64, it leaves float16 alone.
  static constexpr uint64_t kFlushToZero = 1 << 24;

  uint64_t mode_, flags_;
#else
  ScopedFloatMode() : saved_(_mm_getcsr()) {
    _mm_setcsr(kMaskAllExceptions | kFlushToZero | kDenormalsAreZero);
  }
  ~ScopedFloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kMaskAllExceptions = 0x1f80, kFlushToZero = 0x8000,
                            kDenormalsAreZero = 0x40;

  uint32_t saved_;
#endif
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_FLOAT_MODE_H_

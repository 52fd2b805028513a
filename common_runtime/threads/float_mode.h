#ifndef RUNNEL_COMMON_RUNTIME_THREADS_FLOAT_MODE_H_
#define RUNNEL_COMMON_RUNTIME_THREADS_FLOAT_MODE_H_

#include <xmmintrin.h>

namespace runnel {

// For its lifetime, the calling thread rounds to nearest, traps on nothing, and flushes denormals
// to zero as TensorFlow's kernels do. The host's mode and flags come back afterwards.
class ScopedFloatMode {
 public:
  ScopedFloatMode() : saved_(_mm_getcsr()) {
    _mm_setcsr(kMaskAllExceptions | kFlushToZero | kDenormalsAreZero);
  }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;
  ~ScopedFloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kMaskAllExceptions = 0x1f80, kFlushToZero = 0x8000,
                            kDenormalsAreZero = 0x40;

  unsigned saved_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_THREADS_FLOAT_MODE_H_

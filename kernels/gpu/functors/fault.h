#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_FAULT_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_FAULT_H_

#include <cstdint>
#include <limits>

#include "kernels/gpu/functors/intrinsics.h"

namespace runnel::gpu {

// The first element that a functor has rejected since the last wait.
struct FaultRecord {
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  static constexpr int kMaxValues = 8;

  int64_t code = kNone;
  int64_t lock = 0;
  int64_t values[kMaxValues] = {};  // Of an index, which its message quotes.
};

// How a functor rejects an element of its input. The record keeps the least code, which is that of
// the first such element of the first such functor, so the message is the one that the CPU gives.
struct Fault {
  static constexpr int kPositionBits = 47;

  RUNNEL_ELEMENTWISE void Report(int64_t position) const {
    AtomicMinimum(&record->code, site << kPositionBits | position);
  }

  // Also records `value(i)` for each i below `count`.
  template <typename Value>
  RUNNEL_ELEMENTWISE void Report(int64_t position, int64_t count, Value value) const {
    const int64_t code = site << kPositionBits | position;
    if (AtomicMinimum(&record->code, code) <= code) return;
    // Of the threads that have lowered the code, the one that lowered it last must also write last.
    WithLock(&record->lock, [&] {
      if (AtomicMinimum(&record->code, code) != code) return;
      for (int64_t i = 0; i < count; ++i) record->values[i] = value(i);
    });
  }

  FaultRecord* record = nullptr;
  int64_t site = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_FAULT_H_

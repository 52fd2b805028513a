#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_MOVE_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_MOVE_H_

#include <cstdint>

#include "kernels/gpu/functors/walk.h"

namespace runnel::gpu {

template <typename Unit>
struct Move {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const auto offsets = walk.At(i);
    to[offsets.of[1]] = from == nullptr ? Unit{} : from[offsets.of[0]];
  }

  const Unit* from;  // Null for zeros.
  Unit* to;
  Walk<2> walk;
};

// Rows that are each dense, in bytes.
struct Slab {
  const char* from;  // Null for zeros.
  char* to;
  int64_t rows, width, from_stride, to_stride;
};

// Several blocks in one launch, for the ops that join and split.
template <typename Unit>
struct MoveSlabs {
  static constexpr int kMaxSlabs = 16;

  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    int which = 0;
    for (int step = kMaxSlabs / 2; step > 0; step /= 2)
      which += i >= starts[which + step] ? step : 0;
    const Slab& slab = slabs[which];
    const int64_t byte = (i - starts[which]) * static_cast<int64_t>(sizeof(Unit));
    const int64_t row = slab.rows == 1 ? 0 : byte / slab.width, column = byte - row * slab.width;
    *reinterpret_cast<Unit*>(slab.to + row * slab.to_stride + column) =
        slab.from == nullptr
            ? Unit{}
            : *reinterpret_cast<const Unit*>(slab.from + row * slab.from_stride + column);
  }

  int64_t starts[kMaxSlabs];  // The first thread of each. An unused slab starts past the last.
  Slab slabs[kMaxSlabs];
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_MOVE_H_

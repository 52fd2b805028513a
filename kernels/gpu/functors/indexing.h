#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_INDEXING_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_INDEXING_H_

#include <cstdint>

#include "kernels/gpu/functors/fault.h"
#include "kernels/gpu/functors/intrinsics.h"
#include "kernels/gpu/functors/type_list.h"
#include "kernels/math/binary.h"

namespace runnel::gpu {

// An array of int32 or int64.
struct Indices {
  RUNNEL_ELEMENTWISE int64_t operator[](int64_t i) const {
    return bytes == 4 ? static_cast<const int32_t*>(data)[i] : static_cast<const int64_t*>(data)[i];
  }

  const void* data;
  int64_t bytes;
};

// Tuples of `depth` indices, each of which names a slice of a tensor.
struct Tuples {
  static constexpr int kMaxDepth = FaultRecord::kMaxValues;
  static constexpr int64_t kNoSlice = -1;
  enum Policy : int64_t { kRejectsAll, kRejectsTooLarge, kRejectsNone };

  RUNNEL_ELEMENTWISE int64_t Locate(int64_t tuple) const {
    int64_t slice = 0;
    for (int64_t axis = 0; axis < depth; ++axis) {
      const int64_t index = indices[tuple * depth + axis];
      if (index < 0 || index >= bounds[axis]) {
        if (policy == kRejectsAll || (policy == kRejectsTooLarge && index >= 0))
          fault.Report(tuple, depth, [&](int64_t i) { return indices[tuple * depth + i]; });
        return kNoSlice;
      }
      slice = slice * bounds[axis] + index;
    }
    return slice;
  }

  Indices indices;
  int64_t depth;
  int64_t bounds[kMaxDepth];
  Policy policy;
  Fault fault;
};

// Checks the indices of empty slices, which no other thread would read.
struct CheckTuples {
  RUNNEL_ELEMENTWISE void operator()(int64_t tuple) const { tuples.Locate(tuple); }

  Tuples tuples;
};

// From [batches, outer, slices, width] to [batches, outer, count, width].
template <typename Unit>
struct Gather {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t row = i / width, table = row / count;
    const int64_t slice = tuples.Locate(table / outer * count + row % count);
    out[i] =
        slice == Tuples::kNoSlice ? Unit{} : params[(table * slices + slice) * width + i % width];
  }

  const Unit* params;
  Unit* out;
  int64_t outer, slices, count, width;
  Tuples tuples;
};

// Of several updates of one slice, the last must win. One launch resets the entries of the slices
// that are named, and a second leaves in each the last tuple that names it.
struct FindLastUpdates {
  RUNNEL_ELEMENTWISE void operator()(int64_t tuple) const {
    const int64_t slice = tuples.Locate(tuple);
    if (slice == Tuples::kNoSlice) return;
    if (resets != 0) {
      last[slice] = 0;
    } else {
      AtomicApply<binary::Maximum>(last + slice, tuple);
    }
  }

  int64_t* last;
  int64_t resets;
  Tuples tuples;
};

template <typename Unit>
struct ReplaceSlices {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t tuple = i / width, slice = tuples.Locate(tuple);
    if (slice != Tuples::kNoSlice && (last == nullptr || last[slice] == tuple))
      out[slice * width + i % width] = updates[i];
  }

  const Unit* updates;
  Unit* out;
  const int64_t* last;  // Null if there is one tuple.
  int64_t width;
  Tuples tuples;
};

enum class Combiner : int64_t { kAdd, kSub, kMin, kMax };

template <typename T>
struct CombineSlices {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t slice = tuples.Locate(i / width);
    if (slice == Tuples::kNoSlice) return;
    T* const target = out + slice * width + i % width;
    if (combiner == Combiner::kMin) return AtomicApply<binary::Minimum>(target, updates[i]);
    if (combiner == Combiner::kMax) return AtomicApply<binary::Maximum>(target, updates[i]);
    AtomicApply<binary::Add>(target, combiner == Combiner::kSub ? -updates[i] : updates[i]);
  }

  const T* updates;
  T* out;
  Combiner combiner;
  int64_t width;
  Tuples tuples;
};

// Adds or subtracts the updates of each element in the order of their tuples, as the CPU does, so
// that a sum of floats is the same in every run. Each thread reads all the tuples, and applies one
// column of those whose slices it owns.
template <typename T>
struct SumSlicesInOrder {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t owner = i / width, column = i % width;
    for (int64_t tuple = 0; tuple < count; ++tuple) {
      const int64_t slice = tuples.Locate(tuple);
      if (slice == Tuples::kNoSlice || (slice & (owners - 1)) != owner) continue;
      const T update = updates[tuple * width + column];
      out[slice * width + column] += combiner == Combiner::kSub ? -update : update;
    }
  }

  const T* updates;
  T* out;
  Combiner combiner;
  int64_t count, width, owners;  // The last is a power of two.
  Tuples tuples;
};

// The output is [outer, depth, inner].
template <typename Unit>
struct OneHot {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t row = i / inner;
    out[i] = indices[row / depth * inner + i % inner] == row % depth ? *on : *off;
  }

  Indices indices;
  const Unit *on, *off;
  Unit* out;
  int64_t depth, inner;
};

// A negative bound keeps that whole triangle.
template <typename Unit>
struct Band {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t above = i % columns - i / columns % rows;
    out[i] = (lower < 0 || -above <= lower) && (upper < 0 || above <= upper) ? in[i] : Unit{};
  }

  const Unit* in;
  Unit* out;
  int64_t rows, columns, lower, upper;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_INDEXING_H_

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_SLICE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_SLICE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A slice along one axis, as checkpoints store it.
struct Extent {
  static constexpr int64_t kWhole = -1;

  int64_t start = 0;
  int64_t length = kWhole;
};
using Extents = std::vector<Extent>;

// A rectangular part of a tensor.
struct Box {
  static absl::StatusOr<Box> Within(const Shape& full, const Extents& extents);
  Box Intersect(const Box& other) const;

  Ints start;
  Shape shape;
};

struct SliceSpec {
  // Parses text such as "4 6 0,2:-", whose format Checkpoint::Read describes.
  static absl::StatusOr<SliceSpec> Parse(std::string_view text);

  Shape full;
  Extents extents;
};

// The key under which a checkpoint's index lists a slice of tensor `name`.
std::string SliceKey(std::string_view name, const Extents& extents);

// Copies the elements that two parts of one tensor have in common.
void CopyOverlap(const Tensor& from, const Box& from_box, Tensor& to, const Box& to_box);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_SLICE_H_

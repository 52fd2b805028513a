#ifndef RUNNEL_FRAMEWORK_OPS_BLOCK_COPY_H_
#define RUNNEL_FRAMEWORK_OPS_BLOCK_COPY_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "framework/tensor/shape.h"

// Ops that only move elements, such as Slice, Pad and Transpose, are all planned as copies of
// strided blocks, so that they share their kernels.
namespace runnel {

// A StridedView addresses a block of a tensor's elements. Strides may be zero or negative.
struct StridedView {
  static StridedView Dense(const Shape& shape) { return {0, shape.Strides()}; }

  int64_t offset = 0;
  Ints strides;
};

// A BlockCopy copies a block of one of an op's inputs to a block of one of its outputs.
struct BlockCopy {
  // kZeros stands in for an input, and fills the block with zeros.
  static constexpr int kZeros = -1;

  // Merges the axes that both views step through evenly. At least one axis remains.
  static BlockCopy Make(const Shape& block, const StridedView& from, const StridedView& to);

  bool IsContiguous() const {
    return dims.size() == 1 && from.strides[0] == 1 && to.strides[0] == 1;
  }

  // Returns whether an output of `shape` is one contiguous range of the input, and so can share the
  // input's memory.
  bool IsWholeOutput(const Shape& shape) const {
    return IsContiguous() && input != kZeros && size == shape.num_elements();
  }

  int input = 0;
  int output = 0;
  int64_t size = 0;
  Ints dims;
  StridedView from;
  StridedView to;
};

// A CopyPlan is the plan of an op that only moves elements. The blocks of an output do not overlap.
struct CopyPlan {
  // An empty block is left out.
  void Add(const Shape& block, const StridedView& from, const StridedView& to, int input = 0,
           int output = 0);

  absl::InlinedVector<BlockCopy, 1> copies;
  bool clears_output = false;  // The blocks leave gaps, which are to be zero.
};

// These ops make their outputs by a CopyPlan.
inline constexpr auto kCopyOps =
    std::to_array<std::string_view>({"BatchToSpaceND", "BroadcastTo",  "Concat",
                                     "ConcatV2",       "DepthToSpace", "Fill",
                                     "MirrorPad",      "Pack",         "Pad",
                                     "PadV2",          "ReverseV2",    "Slice",
                                     "SpaceToBatchND", "SpaceToDepth", "Split",
                                     "SplitV",         "StridedSlice", "StridedSliceGrad",
                                     "Tile",           "Transpose",    "Unpack",
                                     "XlaDynamicSlice"});

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_BLOCK_COPY_H_

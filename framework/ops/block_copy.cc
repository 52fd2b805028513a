#include "framework/ops/block_copy.h"

namespace runnel {

BlockCopy BlockCopy::Make(const Shape& block, const StridedView& from, const StridedView& to) {
  BlockCopy copy;
  copy.size = block.num_elements();
  copy.from.offset = from.offset;
  copy.to.offset = to.offset;
  const auto append = [&](int64_t size, int64_t from_stride, int64_t to_stride) {
    copy.dims.push_back(size);
    copy.from.strides.push_back(from_stride);
    copy.to.strides.push_back(to_stride);
  };
  for (int axis = 0; axis < block.rank(); ++axis) {
    const int64_t size = block.dim(axis), from_stride = from.strides[axis],
                  to_stride = to.strides[axis];
    if (size == 1) continue;
    if (!copy.dims.empty() && copy.from.strides.back() == from_stride * size &&
        copy.to.strides.back() == to_stride * size) {
      copy.dims.back() *= size;
      copy.from.strides.back() = from_stride;
      copy.to.strides.back() = to_stride;
    } else {
      append(size, from_stride, to_stride);
    }
  }
  if (copy.dims.empty()) append(1, 1, 1);
  return copy;
}

void CopyPlan::Add(const Shape& block, const StridedView& from, const StridedView& to, int input,
                   int output) {
  if (block.num_elements() == 0) return;
  BlockCopy& copy = copies.emplace_back(BlockCopy::Make(block, from, to));
  copy.input = input;
  copy.output = output;
}

}  // namespace runnel

#include "kernels/gpu/copy_kernels.h"

#include <array>
#include <vector>

#include "framework/base/errors.h"
#include "kernels/common/output_views.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/walks.h"

namespace runnel::gpu {
namespace {

bool IsSlab(const BlockCopy& copy) {
  return copy.dims.size() <= 2 && copy.from.strides.back() == 1 && copy.to.strides.back() == 1;
}

// Runs the copies for which `is_wanted` holds. Those of a join or a split share their launches.
template <typename Filter>
void RunCopies(KernelContext& c, GpuStream& stream, Filter is_wanted) {
  const auto& plan = c.plan<CopyPlan>();
  std::vector<Slab> slabs;
  for (const BlockCopy& copy : plan.copies) {
    if (!is_wanted(copy)) continue;
    const Tensor* from = copy.input == BlockCopy::kZeros ? nullptr : &c.input(copy.input);
    Tensor& to = c.output(copy.output);
    if (plan.copies.size() == 1 || !IsSlab(copy)) {
      MoveBlock(copy, from, to, stream);
      continue;
    }
    const auto bytes = static_cast<int64_t>(ElementSize(to.dtype()));
    const int64_t rows = copy.size / copy.dims.back(), step = rows == 1 ? 0 : bytes;
    slabs.push_back({from == nullptr ? nullptr : from->data<char>() + copy.from.offset * bytes,
                     to.data<char>() + copy.to.offset * bytes, rows, copy.dims.back() * bytes,
                     copy.from.strides[0] * step, copy.to.strides[0] * step});
  }
  stream.CopySlabs(slabs);
}

absl::Status Rearrange(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<CopyPlan>();
  SetOutputViews(c);
  for (int i = 0; i < c.num_outputs(); ++i) {
    if (c.output(i).has_value()) continue;
    ASSIGN_OR_RETURN(c.output(i), stream.Allocate(c.output_dtype(i), c.output_shape(i)));
    if (plan.clears_output) ClearOnDevice(c.output(i), stream);
  }
  RunCopies(c, stream, [&](const BlockCopy& copy) { return !IsView(c, copy); });
  return absl::OkStatus();
}

absl::Status Update(KernelContext& c, GpuStream& stream) {
  ASSIGN_OR_RETURN(c.output(0), TakeWritableInput(c, 0, stream));
  RunCopies(c, stream, [](const BlockCopy& /*copy*/) { return true; });
  return absl::OkStatus();
}

}  // namespace

void MoveBlock(const BlockCopy& copy, const Tensor* from, Tensor& to, GpuStream& stream) {
  const auto bytes = static_cast<int64_t>(ElementSize(to.dtype()));
  const char* source = from == nullptr ? nullptr : from->data<char>() + copy.from.offset * bytes;
  char* target = to.data<char>() + copy.to.offset * bytes;
  // In bytes, with an element as the last axis unless the rows are dense.
  Ints dims = copy.dims, from_strides = copy.from.strides, to_strides = copy.to.strides;
  if (from_strides.back() != 1 || to_strides.back() != 1) {
    for (Ints* axes : {&dims, &from_strides, &to_strides}) axes->push_back(1);
  }
  dims.back() *= bytes;
  uint64_t alignment = AddressOf(source) | AddressOf(target) | dims.back();
  for (size_t axis = 0; axis + 1 < dims.size(); ++axis)
    alignment |= (from_strides[axis] *= bytes) | (to_strides[axis] *= bytes);
  VisitUnit(alignment, [&]<typename Unit>() {
    constexpr int64_t kUnit = sizeof(Unit);
    for (size_t axis = 0; axis + 1 < dims.size(); ++axis) {
      from_strides[axis] /= kUnit;
      to_strides[axis] /= kUnit;
    }
    dims.back() /= kUnit;
    if (dims.back() == 1) dims.pop_back();
    ForEachWalk<2>(dims, {&from_strides, &to_strides},
                   [&](const Walk<2>& walk, const auto& starts, int64_t /*first*/, int64_t count) {
                     stream.Launch(
                         count, Move<Unit>{source == nullptr
                                               ? nullptr
                                               : reinterpret_cast<const Unit*>(source) + starts[0],
                                           reinterpret_cast<Unit*>(target) + starts[1], walk});
                   });
  });
}

void ClearOnDevice(Tensor& tensor, GpuStream& stream) {
  MoveBlock(BlockCopy::Make({tensor.size()}, {0, {1}}, {0, {1}}), nullptr, tensor, stream);
}

absl::StatusOr<Tensor> TakeWritableInput(KernelContext& c, int index, GpuStream& stream) {
  Tensor input = c.TakeInput(index);
  if (input.is_exclusive()) return input;
  ASSIGN_OR_RETURN(Tensor copy, stream.Allocate(input.dtype(), input.shape()));
  MoveBlock(BlockCopy::Make({input.size()}, {0, {1}}, {0, {1}}), &input, copy, stream);
  return copy;
}

void RegisterCopyKernels(KernelRegistry& kernels) {
  for (const std::string_view op : kCopyOps)
    AddGpuKernel(kernels, op, kPlainTypes, Rearrange, Outputs::kSetByKernel);
  for (const std::string_view op : {"TensorStridedSliceUpdate", "XlaDynamicUpdateSlice"})
    AddGpuKernel(kernels, op, kPlainTypes, Update, Outputs::kSetByKernel);
}

}  // namespace runnel::gpu

#include <algorithm>
#include <bit>
#include <optional>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/gather_ops.h"
#include "framework/ops/grouping/segment_ops.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/gpu_kernels.h"

namespace runnel::gpu {
namespace {

absl::StatusOr<Tuples> TuplesOf(const Tensor& indices, const Shape& bounds, Tuples::Policy policy,
                                GpuStream& stream) {
  if (bounds.rank() > Tuples::kMaxDepth)
    return Unimplemented(
        "the GPU takes at most %d indices into a tensor, not %d; set RUNNEL_DEVICE=cpu",
        Tuples::kMaxDepth, bounds.rank());
  Tuples tuples = {{indices.data(), static_cast<int64_t>(ElementSize(indices.dtype()))},
                   bounds.rank(),
                   {},
                   policy,
                   {}};
  std::ranges::copy(bounds.dims(), tuples.bounds);
  if (policy != Tuples::kRejectsNone) {
    ASSIGN_OR_RETURN(tuples.fault, stream.AddCheck({.bounds = bounds}));
  }
  return tuples;
}

absl::StatusOr<Tuples> TuplesOf(const Tensor& indices, const SlicesPlan& plan, GpuStream& stream) {
  return TuplesOf(indices, plan.bounds,
                  plan.ignores_bad_indices ? Tuples::kRejectsNone : Tuples::kRejectsAll, stream);
}

// Calls `visit.template operator()<Unit>(width)` with the widest unit that can move whole slices.
template <typename Visitor>
void VisitSliceUnit(const Tensor& from, const Tensor& to, int64_t slice_size, Visitor visit) {
  const size_t bytes = slice_size * ElementSize(to.dtype());
  VisitUnit(AddressOf(from.data()) | AddressOf(to.data()) | bytes, [&]<typename Unit>() {
    visit.template operator()<Unit>(static_cast<int64_t>(bytes / sizeof(Unit)));
  });
}

void LaunchGather(const GatherPlan& plan, const Tuples& tuples, KernelContext& c,
                  GpuStream& stream) {
  Tensor& out = c.output(0);
  if (out.size() == 0) return stream.Launch(plan.batches * plan.count, CheckTuples{tuples});
  VisitSliceUnit(c.input(0), out, plan.inner, [&]<typename Unit>(int64_t width) {
    stream.Launch(out.size() / plan.inner * width,
                  Gather<Unit>{c.input(0).data<Unit>(), out.data<Unit>(), plan.outer, plan.limit,
                               plan.count, width, tuples});
  });
}

absl::Status GatherKernel(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<GatherPlan>();
  if (c.output(0).size() == 0 && !plan.checks_empty) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Tuples tuples,
                   TuplesOf(c.input(1), {plan.limit}, Tuples::kRejectsAll, stream));
  LaunchGather(plan, tuples, c, stream);
  return absl::OkStatus();
}

absl::Status GatherNd(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<SlicesPlan>();
  ASSIGN_OR_RETURN(const Tuples tuples, TuplesOf(c.input(1), plan, stream));
  LaunchGather({1, 1, plan.bounds.num_elements(), plan.slice_size, plan.count, true}, tuples, c,
               stream);
  return absl::OkStatus();
}

void CombineInto(KernelContext& c, Combiner combiner, const Tensor& updates, int64_t width,
                 const Tuples& tuples, GpuStream& stream) {
  constexpr int64_t kEnoughThreads = 1 << 16;
  Tensor& out = c.output(0);
  const bool is_sum = combiner == Combiner::kAdd || combiner == Combiner::kSub;
  if (c.run().is_deterministic && is_sum && kFloatDtypes.contains(out.dtype()) &&
      updates.size() > 0) {
    const int64_t count = updates.size() / width;
    const auto owners = static_cast<int64_t>(
        std::bit_floor<uint64_t>(std::clamp<int64_t>(kEnoughThreads / width, 1, count)));
    VisitAmong(Floats(), out.dtype(), [&]<typename T>() {
      stream.Launch(owners * width, SumSlicesInOrder<T>{updates.data<T>(), out.data<T>(), combiner,
                                                        count, width, owners, tuples});
    });
    return;
  }
  VisitAmong(Numbers(), out.dtype(), [&]<typename T>() {
    stream.Launch(updates.size(),
                  CombineSlices<T>{updates.data<T>(), out.data<T>(), combiner, width, tuples});
  });
}

absl::Status ScatterUpdate(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<SlicesPlan>();
  ASSIGN_OR_RETURN(c.output(0), TakeWritableInput(c, 0, stream));
  ASSIGN_OR_RETURN(Tensor last,
                   plan.count <= 1 ? Tensor() : stream.Allocate(DataType::kInt64, plan.bounds));
  ASSIGN_OR_RETURN(const Tuples tuples, TuplesOf(c.input(1), plan, stream));
  if (last.has_value()) {
    for (const bool resets : {true, false})
      stream.Launch(plan.count, FindLastUpdates{last.data<int64_t>(), resets, tuples});
  }
  VisitSliceUnit(c.input(2), c.output(0), plan.slice_size, [&]<typename Unit>(int64_t width) {
    stream.Launch(plan.count * width,
                  ReplaceSlices<Unit>{c.input(2).data<Unit>(), c.output(0).data<Unit>(),
                                      last.data<int64_t>(), width, tuples});
  });
  return absl::OkStatus();
}

template <Combiner kCombiner>
absl::Status TensorScatter(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<SlicesPlan>();
  ASSIGN_OR_RETURN(c.output(0), TakeWritableInput(c, 0, stream));
  ASSIGN_OR_RETURN(const Tuples tuples, TuplesOf(c.input(1), plan, stream));
  CombineInto(c, kCombiner, c.input(2), plan.slice_size, tuples, stream);
  return absl::OkStatus();
}

absl::Status ScatterNd(KernelContext& c, GpuStream& stream) {
  const auto& plan = c.plan<SlicesPlan>();
  ClearOnDevice(c.output(0), stream);
  ASSIGN_OR_RETURN(const Tuples tuples, TuplesOf(c.input(0), plan, stream));
  CombineInto(c, Combiner::kAdd, c.input(1), plan.slice_size, tuples, stream);
  return absl::OkStatus();
}

absl::Status SumSegments(KernelContext& c, const Tensor& ids, GpuStream& stream) {
  Tensor& out = c.output(0);
  ClearOnDevice(out, stream);
  ASSIGN_OR_RETURN(const Tuples tuples,
                   TuplesOf(ids, {out.dim(0)}, Tuples::kRejectsTooLarge, stream));
  CombineInto(c, Combiner::kAdd, c.input(0), out.shape().ElementsFrom(1), tuples, stream);
  return absl::OkStatus();
}

absl::Status UnsortedSegmentSum(KernelContext& c, GpuStream& stream) {
  return SumSegments(c, c.input(1), stream);
}

absl::Status SegmentSum(KernelContext& c, GpuStream& stream) {
  const Tensor& host_ids = c.input(1);
  ASSIGN_OR_RETURN(const int64_t segments, CountSortedSegments(host_ids));
  ASSIGN_OR_RETURN(c.output(0),
                   stream.Allocate(c.output_dtype(0), c.output_shape(0).WithDim(0, segments)));
  ASSIGN_OR_RETURN(Tensor ids, stream.Allocate(host_ids.dtype(), host_ids.shape()));
  RETURN_IF_ERROR(stream.CopyToDevice(host_ids.data(), ids.data(), ids.byte_size()));
  return SumSegments(c, ids, stream);
}

}  // namespace

void RegisterGatherKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, int indices, TypeSet types, const GpuFunction& function,
                       Outputs outputs) {
    kernels.AddFactory(op, [=](const Node& node) {
      return kIndexTypes.contains(node.input_types[indices]) && types.contains(node.output_types[0])
                 ? MakeGpuKernel(node, function, outputs)
                 : nullptr;
    });
  };
  using enum Outputs;
  add("Gather", 1, kPlainTypes, GatherKernel, kAllocated);
  add("GatherV2", 1, kPlainTypes, GatherKernel, kAllocated);
  add("GatherNd", 1, kPlainTypes, GatherNd, kAllocated);
  add("ScatterNd", 0, kNumberDtypes, ScatterNd, kAllocated);
  add("TensorScatterUpdate", 1, kPlainTypes, ScatterUpdate, kSetByKernel);
  add("TensorScatterAdd", 1, kNumberDtypes, TensorScatter<Combiner::kAdd>, kSetByKernel);
  add("TensorScatterSub", 1, kNumberDtypes, TensorScatter<Combiner::kSub>, kSetByKernel);
  add("TensorScatterMin", 1, kNumberDtypes, TensorScatter<Combiner::kMin>, kSetByKernel);
  add("TensorScatterMax", 1, kNumberDtypes, TensorScatter<Combiner::kMax>, kSetByKernel);
  add("UnsortedSegmentSum", 1, kNumberDtypes, UnsortedSegmentSum, kAllocated);
  add("SegmentSum", 1, kNumberDtypes, SegmentSum, kSetByKernel);
}

}  // namespace runnel::gpu

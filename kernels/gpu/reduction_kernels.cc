#include "kernels/gpu/reduction_kernels.h"

#include <algorithm>
#include <span>
#include <utility>

#include "framework/base/errors.h"
#include "framework/ops/reduction_ops.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/gpu_kernel.h"

namespace runnel::gpu {
namespace {

GpuFunction Reduction(std::string_view op, bool averages = false) {
  return [=](KernelContext& c, GpuStream& stream) -> absl::Status {
    const auto& plan = c.plan<ReductionPlan>();
    Tensor partial = c.input(0);
    for (const AxisPlan& stage : std::span(plan.stages).first(plan.stages.size() - 1)) {
      ASSIGN_OR_RETURN(Tensor next, stream.Allocate(partial.dtype(), {stage.outer, stage.inner}));
      RETURN_IF_ERROR(ReduceOnDevice(op, stage, 1, partial, next, stream));
      partial = std::move(next);
    }
    // The mean of no floats is NaN, and that of no integers zero.
    const int64_t count =
        std::max<int64_t>(plan.count, kIndexTypes.contains(partial.dtype()) ? 1 : 0);
    return ReduceOnDevice(op, plan.stages.back(), averages ? count : 1, partial, c.output(0),
                          stream);
  };
}

std::unique_ptr<Kernel> CreateArgExtreme(const Node& node) {
  if (!kNumberAndBoolDtypes.contains(node.input_types[0]) ||
      !kIndexTypes.contains(node.output_types[0]))
    return nullptr;
  return MakeGpuKernel(node, [largest = node.Is("ArgMax")](KernelContext& c, GpuStream& stream) {
    const auto& axis = c.plan<AxisPlan>();
    const auto out_bytes = static_cast<int64_t>(ElementSize(c.output_dtype(0)));
    VisitAmong(NumbersAndBool(), c.input(0).dtype(), [&]<typename T>() {
      stream.Launch(TeamsFor(c.output(0).size(), axis.length, axis.inner > 1),
                    ArgExtreme<T>{{},
                                  c.input(0).data<T>(),
                                  c.output(0).data(),
                                  out_bytes,
                                  largest,
                                  axis.length,
                                  axis.inner});
    });
    return absl::OkStatus();
  });
}

template <bool kLogarithm>
absl::Status SoftmaxKernel(KernelContext& c, GpuStream& stream) {
  SoftmaxOnDevice(c.plan<AxisPlan>(), kLogarithm, c.input(0), c.output(0), stream);
  return absl::OkStatus();
}

template <bool kMultiplies>
absl::Status ScanKernel(KernelContext& c, GpuStream& stream) {
  const auto& axis = c.plan<AxisPlan>();
  VisitAmong(Numbers(), c.output_dtype(0), [&]<typename T>() {
    stream.Launch(axis.length == 0 ? 0 : axis.outer * axis.inner,
                  Scan<T>{c.input(0).data<T>(), c.output(0).data<T>(), axis.length, axis.inner,
                          kMultiplies, c.attr("exclusive").boolean(), c.attr("reverse").boolean()});
  });
  return absl::OkStatus();
}

absl::Status BatchNorm(KernelContext& c, GpuStream& stream) {
  const auto [outer, channels, inner] = c.plan<AxisPlan>();
  const auto in = [&](int index) { return c.input(index).data<float>(); };
  const auto out = [&](int index) { return c.output(index).data<float>(); };
  const bool is_training = c.attr("is_training").boolean();
  stream.Launch(TeamsFor(channels, is_training ? outer * inner : 1, inner == 1),
                Moments{{},
                        in(0),
                        in(3),
                        in(4),
                        out(1),
                        out(2),
                        out(3),
                        out(4),
                        outer,
                        channels,
                        inner,
                        is_training,
                        c.attr("exponential_avg_factor").real()});
  stream.Launch(c.output(0).size(), Normalize{in(0), in(1), in(2), out(3), out(4), out(0), channels,
                                              inner, c.attr("epsilon").real()});
  if (c.num_outputs() > 5) ClearOnDevice(c.output(5), stream);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReduceOnDevice(std::string_view op, const AxisPlan& axis, int64_t divisor,
                            const Tensor& in, Tensor& out, GpuStream& stream) {
  if (out.size() == 0) return absl::OkStatus();
  // A long axis goes in chunks, which fills the device and slows the growth of rounding errors.
  const int64_t most = axis.inner > 1 ? 4096 : 32768,
                chunks = std::max<int64_t>(CeilDiv(axis.length, most), 1),
                chunk_length = CeilDiv(axis.length, chunks);
  ASSIGN_OR_RETURN(
      Tensor partial,
      chunks == 1 ? out : stream.Allocate(out.dtype(), {axis.outer, chunks, axis.inner}));
  VisitAmong(NumbersAndBool(), in.dtype(), [&]<typename T>() {
    stream.Launch(TeamsFor(partial.size(), chunk_length, axis.inner > 1),
                  Reduce<T>{{},
                            in.data<T>(),
                            partial.data<T>(),
                            IndexOfName(typename Reduce<T>::Ops(), op),
                            axis.length,
                            axis.inner,
                            chunks,
                            chunk_length,
                            chunks == 1 ? divisor : 1});
  });
  return chunks == 1
             ? absl::OkStatus()
             : ReduceOnDevice(op, {axis.outer, chunks, axis.inner}, divisor, partial, out, stream);
}

void SoftmaxOnDevice(const AxisPlan& axis, bool logarithm, const Tensor& in, Tensor& out,
                     GpuStream& stream) {
  VisitAmong(Floats(), out.dtype(), [&]<typename T>() {
    stream.Launch(TeamsFor(axis.length == 0 ? 0 : axis.outer, axis.length, false),
                  Softmax<T>{{}, in.data<T>(), out.data<T>(), axis.length, logarithm});
  });
}

void RegisterReductionKernels(KernelRegistry& kernels) {
  AddGpuKernel(kernels, "Sum", kNumberDtypes, Reduction("Add"));
  // The sum of int32 values may overflow where their mean does not, so the CPU keeps those.
  AddGpuKernel(kernels, "Mean", kFloatDtypes | TypeSet{DataType::kInt64}, Reduction("Add", true));
  AddGpuKernel(kernels, "Prod", kNumberDtypes, Reduction("Mul"));
  AddGpuKernel(kernels, "Max", kNumberDtypes, Reduction("Maximum"));
  AddGpuKernel(kernels, "Min", kNumberDtypes, Reduction("Minimum"));
  AddGpuKernel(kernels, "All", {DataType::kBool}, Reduction("LogicalAnd"));
  AddGpuKernel(kernels, "Any", {DataType::kBool}, Reduction("LogicalOr"));
  for (const char* op : {"ArgMax", "ArgMin"}) kernels.AddFactory(op, CreateArgExtreme);
  AddGpuKernel(kernels, "Softmax", kFloatDtypes, SoftmaxKernel<false>);
  AddGpuKernel(kernels, "LogSoftmax", kFloatDtypes, SoftmaxKernel<true>);
  AddGpuKernel(kernels, "Cumsum", kNumberDtypes, ScanKernel<false>);
  AddGpuKernel(kernels, "Cumprod", kNumberDtypes, ScanKernel<true>);
  for (const char* op : {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"})
    AddGpuKernel(kernels, op, {DataType::kFloat32}, BatchNorm);
}

}  // namespace runnel::gpu

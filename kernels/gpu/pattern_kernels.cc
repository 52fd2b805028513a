#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/gpu_kernels.h"

namespace runnel::gpu {
namespace {

absl::Status ZerosLike(KernelContext& c, GpuStream& stream) {
  ClearOnDevice(c.output(0), stream);
  return absl::OkStatus();
}

absl::Status OnesLike(KernelContext& c, GpuStream& stream) {
  Tensor& out = c.output(0);
  ClearOnDevice(out, stream);
  VisitAmong(Numbers(), out.dtype(),
             [&]<typename T>() { stream.Launch(out.size(), Range<T>{out.data<T>(), 1, 0}); });
  VisitType<bool>(out.dtype(), [&]<typename T>() {
    stream.Launch(out.size(), Unary<T>{out.data<T>(), out.data(),
                                       Unary<T>::Ops::template kIndexOf<unary::LogicalNot>, 0});
  });
  return absl::OkStatus();
}

absl::Status RangeKernel(KernelContext& c, GpuStream& stream) {
  VisitAmong(Numbers(), c.output_dtype(0), [&]<typename T>() {
    stream.Launch(c.output(0).size(),
                  Range<T>{c.output(0).data<T>(), c.input(0).scalar<T>(), c.input(2).scalar<T>()});
  });
  return absl::OkStatus();
}

absl::Status OneHotKernel(KernelContext& c, GpuStream& stream) {
  const auto& axis = c.plan<AxisPlan>();
  const Indices indices = {c.input(0).data(),
                           static_cast<int64_t>(ElementSize(c.input(0).dtype()))};
  VisitUnit(ElementSize(c.output_dtype(0)), [&]<typename Unit>() {
    stream.Launch(c.output(0).size(),
                  OneHot<Unit>{indices, c.input(2).data<Unit>(), c.input(3).data<Unit>(),
                               c.output(0).data<Unit>(), axis.length, axis.inner});
  });
  return absl::OkStatus();
}

absl::Status MatrixBandPart(KernelContext& c, GpuStream& stream) {
  const Tensor& in = c.input(0);
  VisitUnit(ElementSize(in.dtype()), [&]<typename Unit>() {
    stream.Launch(in.size(),
                  Band<Unit>{in.data<Unit>(), c.output(0).data<Unit>(), in.dim(in.rank() - 2),
                             in.shape().back(), c.input(1).IntAt(0), c.input(2).IntAt(0)});
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterPatternKernels(KernelRegistry& kernels) {
  AddGpuKernel(kernels, "ZerosLike", kPlainTypes, ZerosLike);
  AddGpuKernel(kernels, "OnesLike", kNumberAndBoolDtypes, OnesLike);
  AddGpuKernel(kernels, "Range", kNumberDtypes, RangeKernel);
  AddGpuKernel(kernels, "MatrixBandPart", kPlainTypes, MatrixBandPart);
  kernels.AddFactory("OneHot", [](const Node& node) {
    return kIndexTypes.contains(node.input_types[0]) && kPlainTypes.contains(node.output_types[0])
               ? MakeGpuKernel(node, OneHotKernel)
               : nullptr;
  });
}

}  // namespace runnel::gpu

#include "kernels/gpu/image_kernels.h"

#include "kernels/gpu/gpu_kernel.h"

namespace runnel::gpu {
namespace {

template <bool kAverages>
absl::Status PoolKernel(KernelContext& c, GpuStream& stream) {
  Tensor& out = c.output(0);
  VisitAmong(Floats(), out.dtype(), [&]<typename T>() {
    stream.Launch(out.size(), Pool<T>{c.input(0).data<T>(), out.data<T>(), out.shape().back(),
                                      kAverages, GeometryOf(c.plan<Window>())});
  });
  return absl::OkStatus();
}

Resizing ResizingOf(KernelContext& c) {
  const Tensor &in = c.input(0), &out = c.output(0);
  const auto sampler = [&](int axis) {
    return math::Sampler(in.dim(axis), out.dim(axis), c.attr("align_corners").boolean(),
                         c.attr("half_pixel_centers").boolean());
  };
  return {sampler(1), sampler(2), in.dim(1), in.dim(2), out.dim(1), out.dim(2), in.dim(3)};
}

absl::Status Nearest(KernelContext& c, GpuStream& stream) {
  VisitUnit(ElementSize(c.output_dtype(0)), [&]<typename Unit>() {
    stream.Launch(c.output(0).size(), ResizeNearest<Unit>{c.input(0).data<Unit>(),
                                                          c.output(0).data<Unit>(), ResizingOf(c)});
  });
  return absl::OkStatus();
}

absl::Status Bilinear(KernelContext& c, GpuStream& stream) {
  VisitAmong(Numbers(), c.input(0).dtype(), [&]<typename T>() {
    stream.Launch(c.output(0).size(), ResizeBilinear<T>{c.input(0).data<T>(),
                                                        c.output(0).data<float>(), ResizingOf(c)});
  });
  return absl::OkStatus();
}

}  // namespace

Geometry GeometryOf(const Window& window) {
  const auto convert = [](const WindowAxis& axis) {
    return Geometry::Axis{axis.input,  axis.output,   axis.size,
                          axis.stride, axis.dilation, axis.pad_before};
  };
  return {convert(window.depth()), convert(window.height()), convert(window.width())};
}

void RegisterImageKernels(KernelRegistry& kernels) {
  for (const char* op : {"MaxPool", "MaxPool3D"})
    AddGpuKernel(kernels, op, kFloatDtypes, PoolKernel<false>);
  for (const char* op : {"AvgPool", "AvgPool3D"})
    AddGpuKernel(kernels, op, kFloatDtypes, PoolKernel<true>);
  AddGpuKernel(kernels, "ResizeNearestNeighbor", kPlainTypes, Nearest);
  kernels.AddFactory("ResizeBilinear", [](const Node& node) {
    return kNumberDtypes.contains(node.input_types[0]) ? MakeGpuKernel(node, Bilinear) : nullptr;
  });
}

}  // namespace runnel::gpu

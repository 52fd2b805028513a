#include "kernels/gpu/convolve.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/gpu_kernel.h"
#include "kernels/gpu/image_kernels.h"
#include "kernels/gpu/multiply.h"

namespace runnel::gpu {
namespace {

ConvolutionShape ShapeOf(const ConvolutionPlan& plan) {
  return {plan.window.batch, plan.groups, plan.group_inputs(), plan.group_outputs(),
          GeometryOf(plan.window)};
}

// Whether the image is its own patches.
bool IsPointwise(const Window& window) {
  return std::ranges::all_of(window.axes, [](const WindowAxis& axis) {
    return axis.size == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.input == axis.output;
  });
}

int64_t PatchSize(const ConvolutionPlan& plan) {
  return MultiplyDims(plan.window.taps(), plan.in_channels);
}

absl::Status ConvolveByMatMuls(const ConvolutionPlan& plan, const Tensor& in, const Tensor& filter,
                               const Finish& finish, Tensor& out, GpuStream& stream) {
  constexpr int64_t kMaxPatchElements = int64_t{1} << 26;
  const auto bytes = static_cast<int64_t>(ElementSize(in.dtype()));
  const int64_t pixels = plan.window.output_pixels(), patch = PatchSize(plan),
                terms = patch / plan.groups, outputs = plan.out_channels;
  const bool is_pointwise = IsPointwise(plan.window);
  const int64_t most =
      is_pointwise ? pixels : std::clamp<int64_t>(kMaxPatchElements / patch, 1, pixels);
  ASSIGN_OR_RETURN(Tensor patches, is_pointwise ? in : stream.Allocate(in.dtype(), {most, patch}));
  for (int64_t first = 0; first < pixels; first += most) {
    const int64_t rows = std::min(most, pixels - first);
    if (!is_pointwise) {
      VisitUnit(AddressOf(in.data()) | plan.group_inputs() * bytes, [&]<typename Unit>() {
        constexpr int64_t kUnit = sizeof(Unit);
        stream.Launch(rows * patch * bytes / kUnit,
                      Patches<Unit>{in.data<Unit>(), patches.data<Unit>(), first, plan.groups,
                                    plan.group_inputs() * bytes / kUnit, GeometryOf(plan.window)});
      });
    }
    const Gemm gemm = {plan.groups,
                       rows,
                       plan.group_outputs(),
                       terms,
                       {patches.data(), terms, patch, 1},
                       {filter.data(), plan.group_outputs(), outputs, 1},
                       out.data<char>() + first * outputs * ElementSize(out.dtype()),
                       plan.group_outputs(),
                       outputs};
    RETURN_IF_ERROR(Multiply(in.dtype(), gemm, From(finish, first * outputs), stream));
  }
  return absl::OkStatus();
}

// The filter is rearranged in each run. That is little beside a convolution that suits the library,
// and the device then holds the weights once.
absl::StatusOr<Tensor> OutputsFirst(const ConvolutionPlan& plan, const Tensor& filter,
                                    GpuStream& stream) {
  const int64_t outputs = plan.out_channels, terms = filter.size() / outputs;
  ASSIGN_OR_RETURN(Tensor packed, stream.Allocate(filter.dtype(), {outputs, terms}));
  MoveBlock(BlockCopy::Make(packed.shape(), {0, {1, outputs}}, StridedView::Dense(packed.shape())),
            &filter, packed, stream);
  return packed;
}

bool SuitsLibrary(const ConvolutionPlan& plan) {
  constexpr int64_t kLeastPatchElements = int64_t{1} << 24;
  return !IsPointwise(plan.window) &&
         MultiplyDims(plan.window.output_pixels(), PatchSize(plan)) >= kLeastPatchElements;
}

}  // namespace

absl::Status Convolve(const ConvolutionPlan& plan, Tensor in, Tensor filter, const Finish& finish,
                      Tensor& out, GpuStream& stream) {
  if (out.size() == 0) return absl::OkStatus();
  const bool has_thin_groups = plan.groups > 1 && plan.group_inputs() < 8;
  if (has_thin_groups || in.dtype() != filter.dtype() || !FitsLibrary(in.size()) ||
      !FitsLibrary(filter.size())) {
    RETURN_IF_ERROR(Widen(in, stream));
    RETURN_IF_ERROR(Widen(filter, stream));
  }
  if (has_thin_groups || in.size() == 0 || filter.size() == 0) {
    VisitAmong(Floats(), out.dtype(), [&]<typename T>() {
      stream.Launch(out.size(), DirectConvolution<T>{in.data<T>(), filter.data<T>(), out.data<T>(),
                                                     ShapeOf(plan), finish});
    });
    return absl::OkStatus();
  }
  LibraryConvolution call = {in.data(),     nullptr,
                             out.data(),    static_cast<int64_t>(ElementSize(out.dtype())),
                             ShapeOf(plan), {}};
  if (in.dtype() != out.dtype() || !SuitsLibrary(plan) || !stream.queue().Takes(call))
    return ConvolveByMatMuls(plan, in, filter, finish, out, stream);
  ASSIGN_OR_RETURN(const Tensor packed, OutputsFirst(plan, filter, stream));
  ASSIGN_OR_RETURN(Tensor workspace,
                   stream.Allocate(DataType::kUint8, {LibraryConvolution::kWorkspaceBytes}));
  call.filter = packed.data();
  call.workspace = {workspace.data(), workspace.size()};
  stream.Record(call);
  FinishAll(finish, out.data(), out.size(), stream);
  return absl::OkStatus();
}

absl::Status ConvolveTransposed(const ConvolutionPlan& plan, const Tensor& in, const Tensor& filter,
                                Tensor& out, GpuStream& stream) {
  if (out.size() == 0) return absl::OkStatus();
  const int64_t pixels = plan.window.output_pixels(), patch = PatchSize(plan),
                terms = patch / plan.groups, outputs = plan.out_channels;
  ASSIGN_OR_RETURN(Tensor patches, stream.Allocate(in.dtype(), {pixels, patch}));
  const Gemm gemm = {plan.groups,
                     pixels,
                     terms,
                     plan.group_outputs(),
                     {in.data(), plan.group_outputs(), outputs, 1},
                     {filter.data(), plan.group_outputs(), 1, outputs},
                     patches.data(),
                     terms,
                     patch};
  RETURN_IF_ERROR(Multiply(in.dtype(), gemm, {}, stream));
  VisitAmong(Floats(), out.dtype(), [&]<typename T>() {
    stream.Launch(out.size(), SumPatches<T>{patches.data<T>(), out.data<T>(), ShapeOf(plan)});
  });
  return absl::OkStatus();
}

}  // namespace runnel::gpu

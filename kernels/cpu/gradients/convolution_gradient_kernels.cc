#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "framework/ops/convolution_ops.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/contraction/native_engine.h"
#include "kernels/cpu/gradients/family.h"

namespace runnel {

namespace {

constexpr int64_t kPadding = -1;

// Calls `visit(tap, source)` for each tap of the window of one output pixel, with the input pixel
// under it or kPadding. Pixels are counted through the whole batch.
template <typename Visitor>
RUNNEL_LOOP void ForEachTap(const Window& window, int64_t pixel, Visitor visit) {
  std::array<int64_t, 3> start;
  for (int axis = 2; axis >= 0; --axis) {
    start[axis] = window.axes[axis].Start(pixel % window.axes[axis].output);
    pixel /= window.axes[axis].output;
  }
  const auto descend = [&](int axis, int64_t outer, int64_t tap) {
    const int64_t size = window.axes[axis].input,
                  at = start[axis] + tap * window.axes[axis].dilation;
    return outer == kPadding || at < 0 || at >= size ? kPadding : outer * size + at;
  };
  int64_t tap = 0;
  for (int64_t z = 0; z < window.depth().size; ++z) {
    for (int64_t y = 0; y < window.height().size; ++y) {
      const int64_t line = descend(1, descend(0, pixel, z), y);
      for (int64_t x = 0; x < window.width().size; ++x) visit(tap++, descend(2, line, x));
    }
  }
}

// Each row of `patches` gets one group's channels under the window of a pixel, from `first` on.
void GatherPatches(const ConvolutionPlan& plan, const Tensor& image, int64_t group, int64_t first,
                   Tensor& patches, Workers& workers) {
  const size_t bytes = plan.group_inputs() * ElementSize(image.dtype());
  ParallelFor(workers, patches.dim(0), 20 + 0.5 * static_cast<double>(patches.dim(1)),
              [&](int64_t begin, int64_t end) {
                for (int64_t row = begin; row < end; ++row) {
                  char* const patch = patches.data<char>() + row * plan.window.taps() * bytes;
                  ForEachTap(plan.window, first + row, [&](int64_t tap, int64_t source) {
                    if (source == kPadding) {
                      std::memset(patch + tap * bytes, 0, bytes);
                    } else {
                      std::memcpy(patch + tap * bytes,
                                  image.data<char>() + (source * plan.groups + group) * bytes,
                                  bytes);
                    }
                  });
                }
              });
}

// Adds to the filter's gradient what `count` pixels give it: their patches, transposed, times their
// gradients.
absl::Status AddPixels(KernelContext& c, int64_t first, int64_t count) {
  const auto& plan = c.plan<ConvolutionPlan>();
  Tensor& filter = c.output(0);
  const DataType dtype = filter.dtype();
  const int64_t rows = filter.size() / plan.out_channels, columns = plan.group_outputs();
  MatMulPlan product_plan = {.m = rows, .n = plan.out_channels, .k = count, .transpose_a = true};
  product_plan.SetBatch({}, {}, {});
  const std::unique_ptr<Contraction> multiply =
      NativeEngine().MatMul(product_plan, {.dtype = dtype, .threads = c.workers().size()});
  const Tensor gradients = c.input(2).View({count, plan.out_channels}, first * plan.out_channels);
  Scratch patches(c.buffers()), product(c.buffers());
  RETURN_IF_ERROR(patches.Allocate(dtype, {count, rows}));
  RETURN_IF_ERROR(product.Allocate(dtype, {rows, plan.out_channels}));
  const BinaryLoop add = FindBinaryLoop("AddV2", dtype);
  for (int64_t group = 0; group < plan.groups; ++group) {
    GatherPatches(plan, c.input(0), group, first, *patches, c.workers());
    RETURN_IF_ERROR(multiply->Run({&*patches, &gradients, nullptr, nullptr, &*product}, c.workers(),
                                  c.buffers()));
    for (int64_t row = 0; row < rows; ++row) {
      const size_t offset = (row * plan.out_channels + group * columns) * ElementSize(dtype);
      char* const sum = filter.data<char>() + offset;
      add.run({sum}, {product->data<char>() + offset}, sum, 1, columns);
    }
  }
  return absl::OkStatus();
}

absl::Status FilterGradient(KernelContext& c) {
  Clear(c.output(0));
  if (c.output(0).size() == 0) return absl::OkStatus();
  // Patches that fit the cache, but enough of them to repay adding up the matmul's result.
  constexpr int64_t kPatchElements = 1 << 18, kFewestPixels = 256;
  const auto& plan = c.plan<ConvolutionPlan>();
  const int64_t pixels = plan.window.output_pixels(),
                step = std::max(kFewestPixels,
                                kPatchElements / (c.output(0).size() / plan.out_channels));
  for (int64_t first = 0; first < pixels; first += step) {
    if (c.run().limits.any()) RETURN_IF_ERROR(c.run().limits.Check());
    RETURN_IF_ERROR(AddPixels(c, first, std::min(step, pixels - first)));
  }
  return absl::OkStatus();
}

// Both gradients of a depthwise convolution, for channels [begin, end). `other` is the filter if
// `sums` is the gradient of the input, and the input if it is that of the filter.
template <typename T, bool kOfFilter>
struct DepthwiseLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const ConvolutionPlan& plan, const T* other, const T* gradients,
                              T* sums, int64_t begin, int64_t end) {
    const int64_t multiplier = plan.group_outputs(), pixels = plan.window.output_pixels();
    for (int64_t pixel = 0; pixel < pixels; ++pixel) {
      const T* dy = gradients + pixel * plan.out_channels;
      ForEachTap(
          plan.window, pixel, [&](int64_t tap, int64_t source) __attribute__((always_inline)) {
            if (source == kPadding) return;
            const int64_t in_filter = tap * plan.out_channels, in_image = source * plan.in_channels;
            const T* factor = other + (kOfFilter ? in_image : in_filter);
            T* sum = sums + (kOfFilter ? in_filter : in_image);
            if (multiplier == 1) {
              RUNNEL_ELEMENTS_ARE_INDEPENDENT
              for (int64_t i = begin; i < end; ++i) sum[i] += factor[i] * dy[i];
              return;
            }
            for (int64_t in = begin; in < end; ++in) {
              for (int64_t out = in * multiplier; out < (in + 1) * multiplier; ++out)
                sum[kOfFilter ? out : in] += factor[kOfFilter ? in : out] * dy[out];
            }
          });
    }
  }
};

template <bool kOfFilter>
absl::Status DepthwiseGradient(KernelContext& c) {
  Clear(c.output(0));
  if (c.output(0).size() == 0 || c.input(2).size() == 0) return absl::OkStatus();
  constexpr int64_t kChannelsInTask = 32;
  const auto& plan = c.plan<ConvolutionPlan>();
  const double nanoseconds = 5 * static_cast<double>(plan.window.output_pixels()) *
                             static_cast<double>(plan.window.taps());
  VisitType<float, double>(c.output_dtype(0), [&]<typename T>() {
    const auto loop = Vectorized<DepthwiseLoop<T, kOfFilter>>();
    ParallelFor(c.workers(), CeilDiv(plan.in_channels, kChannelsInTask), nanoseconds,
                [&](int64_t begin, int64_t end) {
                  loop(plan, c.input(kOfFilter ? 0 : 1).data<T>(), c.input(2).data<T>(),
                       c.output(0).data<T>(), begin * kChannelsInTask,
                       std::min(end * kChannelsInTask, plan.in_channels));
                });
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterConvolutionGradientKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.AddFactory(op, [function](const Node& node) {
      return kFloatTypes.contains(node.output_types[0]) ? MakeKernel(function, Outputs::kAllocated)
                                                        : nullptr;
    });
  };
  add("Conv2DBackpropFilter", FilterGradient);
  add("Conv3DBackpropFilterV2", FilterGradient);
  add("DepthwiseConv2dNativeBackpropFilter", DepthwiseGradient<true>);
  add("DepthwiseConv2dNativeBackpropInput", DepthwiseGradient<false>);
}

}  // namespace runnel

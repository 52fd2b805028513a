#include <algorithm>
#include <cmath>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/image/pool_cells.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

namespace {

absl::Status AveragePoolGradient(KernelContext& c) {
  SpreadEvenly(c, PoolCells::OfWindow(c), c.input(1));
  return absl::OkStatus();
}

absl::Status MaxPoolGradient(KernelContext& c) {
  RouteToMaxima(c, PoolCells::OfWindow(c), c.input(2));
  return absl::OkStatus();
}

// In three dimensions, TensorFlow gives the whole gradient to each value that is near the maximum.
absl::Status MaxPool3DGradient(KernelContext& c) {
  constexpr float kNear = 1e-5F;
  const PoolCells cells = PoolCells::OfWindow(c);
  const float *images = c.input(0).data<float>(), *maxima = c.input(1).data<float>(),
              *from = c.input(2).data<float>();
  float* to = c.output(0).data<float>();
  Clear(c.output(0));
  cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
    for (const int64_t pixel : pixels) {
      for (int64_t i = 0; i < cells.channels; ++i) {
        const float gradient = from[start + i];
        to[pixel + i] += std::abs(images[pixel + i] - maxima[start + i]) < kNear ? gradient : 0;
      }
    }
  });
  return absl::OkStatus();
}

absl::Status MaxPoolSecondGradient(KernelContext& c) {
  const PoolCells cells = PoolCells::OfWindow(c);
  Clear(c.output(0));
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    const T *images = c.input(0).data<T>(), *maxima = c.input(1).data<T>();
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      for (int64_t i = 0; i < cells.channels; ++i) {
        const auto source = std::ranges::find_if(
            pixels, [&](int64_t pixel) { return images[pixel + i] == maxima[start + i]; });
        if (source != pixels.end())
          c.output(0).data<T>()[start + i] = c.input(2).data<T>()[*source + i];
      }
    });
  });
  return absl::OkStatus();
}

// How many elements of the images an argmax counts through.
int64_t IndexedElements(KernelContext& c) {
  return c.input(0).shape().ElementsFrom(c.attr("include_batch_in_index").boolean() ? 0 : 1);
}

absl::Status MaxPoolWithArgmax(KernelContext& c) {
  const PoolCells cells = PoolCells::OfWindow(c);
  const int64_t indexed = IndexedElements(c);
  Tensor& argmax = c.output(1);
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    const T* images = c.input(0).data<T>();
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      const int64_t origin = pixels[0] / indexed * indexed;
      for (int64_t i = 0; i < cells.channels; ++i) {
        const int64_t source = FirstMaximum(images, pixels, i);
        c.output(0).data<T>()[start + i] = images[source];
        VisitType<int32_t, int64_t>(argmax.dtype(), [&]<typename Index>() {
          argmax.data<Index>()[start + i] = static_cast<Index>(source - origin);
        });
      }
    });
  });
  return absl::OkStatus();
}

// Calls `visit(position, source)` with the index in the images that each argmax stands for.
absl::Status ForEachArgmax(KernelContext& c, absl::FunctionRef<void(int64_t, int64_t)> visit) {
  const Tensor& argmax = c.input(2);
  const int64_t indexed = IndexedElements(c), pooled_size = argmax.shape().ElementsFrom(1);
  const bool counts_batch = c.attr("include_batch_in_index").boolean();
  for (int64_t i = 0; i < argmax.size(); ++i) {
    const int64_t index = argmax.IntAt(i);
    if (index < 0 || index >= indexed)
      return InvalidArgument("argmax %d is outside [0, %d)", index, indexed);
    visit(i, counts_batch ? index : i / pooled_size * indexed + index);
  }
  return absl::OkStatus();
}

absl::Status GradientWithArgmax(KernelContext& c) {
  Clear(c.output(0));
  return ForEachArgmax(c, [&](int64_t position, int64_t source) {
    VisitNativeType(c.output_dtype(0), [&]<typename T>() {
      c.output(0).data<T>()[source] += c.input(1).data<T>()[position];
    });
  });
}

absl::Status SecondGradientWithArgmax(KernelContext& c) {
  return ForEachArgmax(c, [&](int64_t position, int64_t source) {
    CopyElements(c.input(1), source, c.output(0), position, 1);
  });
}

}  // namespace

void RegisterPoolGradientKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kAllocated, kNativeTypes);
  };
  for (const char* op : {"AvgPoolGrad", "AvgPool3DGrad"}) add(op, AveragePoolGradient);
  for (const char* op : {"MaxPoolGrad", "MaxPoolGradV2"}) add(op, MaxPoolGradient);
  for (const char* op : {"MaxPoolGradGrad", "MaxPoolGradGradV2", "MaxPool3DGradGrad"})
    add(op, MaxPoolSecondGradient);
  kernels.Add("MaxPool3DGrad", MaxPool3DGradient, Outputs::kAllocated, {DataType::kFloat32});
  add("MaxPoolWithArgmax", MaxPoolWithArgmax);
  add("MaxPoolGradWithArgmax", GradientWithArgmax);
  add("MaxPoolGradGradWithArgmax", SecondGradientWithArgmax);
}

}  // namespace runnel

#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_CONTRACTION_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_CONTRACTION_H_

#include <cstdint>
#include <type_traits>

#include "kernels/gpu/functors/geometry.h"
#include "kernels/gpu/functors/intrinsics.h"
#include "kernels/gpu/functors/reduce.h"
#include "kernels/gpu/functors/team.h"
#include "kernels/gpu/functors/type_list.h"
#include "kernels/math/unary.h"

namespace runnel::gpu {

using Activations = TypeList<unary::Relu, unary::Relu6, unary::LeakyRelu, unary::Elu, unary::Tanh,
                             unary::Sigmoid, unary::Swish, unary::Gelu, unary::GeluTanh>;

// An epilogue. The libraries' own are not used, because their ReLU loses NaN.
struct Finish {
  static constexpr int64_t kNoActivation = -1;

  bool IsEmpty() const {
    return bias == nullptr && normalization == nullptr && residual == nullptr &&
           activation == kNoActivation;
  }

  template <typename T>
  RUNNEL_ELEMENTWISE T operator()(T sum, int64_t i) const {
    if constexpr (std::is_same_v<T, float>) {
      const int64_t channel = bias != nullptr || normalization != nullptr ? i % channels : 0;
      if (bias != nullptr) sum += bias[channel];
      if (normalization != nullptr) {
        const float scale = normalization[channels + channel];
        sum -= normalization[channel];
        sum = divides != 0 ? sum / scale : sum * scale;
        sum += normalization[2 * channels + channel];
      }
      if (residual != nullptr) sum += residual[i];
      Activations::Visit(activation, [&](auto which) {
        sum = decltype(which)::type::Apply(sum, static_cast<float>(alpha));
      });
    }
    return sum;
  }

  // The normalization's rows are the mean, the scale and the offset.
  const float *bias = nullptr, *normalization = nullptr, *residual = nullptr;
  int64_t channels = 1, divides = 0, activation = kNoActivation;
  double alpha = 0;
};

struct FinishInPlace {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const { out[i] = finish(out[i], i); }

  float* out;
  Finish finish;
};

// A batch of matmuls of an m x k by a k x n matrix. Strides are in elements.
struct Gemm {
  struct Operand {
    const void* data;
    int64_t batch_stride, row_stride, column_stride;
  };

  int64_t batch, m, n, k;
  Operand a, b;
  void* c;
  int64_t c_batch_stride, c_row_stride;
};

// A team for each element of the result. For small matmuls, and for integers.
template <typename T>
struct SmallMatMul : TeamFunctor {
  template <typename Team>
  RUNNEL_ELEMENTWISE void operator()(int64_t item, Team team) const {
    const Geometry::Point at = Geometry::Unflatten(item, gemm.batch, gemm.m, gemm.n);
    const T* a =
        static_cast<const T*>(gemm.a.data) + at.z * gemm.a.batch_stride + at.y * gemm.a.row_stride;
    const T* b = static_cast<const T*>(gemm.b.data) + at.z * gemm.b.batch_stride +
                 at.x * gemm.b.column_stride;
    const T sum = team.Reduce(
        gemm.k, T(0),
        [&](int64_t i) { return a[i * gemm.a.column_stride] * b[i * gemm.b.row_stride]; },
        Combine<binary::Add>());
    const int64_t offset = at.z * gemm.c_batch_stride + at.y * gemm.c_row_stride + at.x;
    if (team.leads()) static_cast<T*>(gemm.c)[offset] = finish(sum, offset);
  }

  Gemm gemm;
  Finish finish;
};

// Channels are last, and the filter is [taps, group_inputs, groups * group_outputs].
struct ConvolutionShape {
  int64_t batch, groups, group_inputs, group_outputs;
  Geometry geometry;
};

// A thread for each element of the result. For depthwise and other narrow convolutions.
template <typename T>
struct DirectConvolution {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t inputs = shape.groups * shape.group_inputs,
                  outputs = shape.groups * shape.group_outputs, channel = i % outputs;
    const Geometry::Point at = shape.geometry.OutputPoint(i / outputs);
    const T *x = in + channel / shape.group_outputs * shape.group_inputs, *w = filter + channel;
    T sum = 0;
    shape.geometry.ForEachTap([&](int64_t /*number*/, const Geometry::Point& tap) {
      const int64_t pixel = shape.geometry.InputPixel(at, tap);
      for (int64_t c = 0; c < shape.group_inputs; ++c, w += outputs)
        sum = MultiplyAdd(pixel == Geometry::kPadding ? T(0) : x[pixel * inputs + c], *w, sum);
    });
    out[i] = finish(sum, i);
  }

  const T *in, *filter;
  T* out;
  ConvolutionShape shape;
  Finish finish;
};

// Lays windows out as [pixels, groups, taps, group_inputs], so that a matmul convolves them.
template <typename Unit>
struct Patches {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const Geometry::Point at = Geometry::Unflatten(i, groups, geometry.taps(), group_units);
    const int64_t pixel =
        geometry.InputPixel(geometry.OutputPoint(first_pixel + at.image), geometry.Tap(at.y));
    out[i] =
        pixel == Geometry::kPadding ? Unit{} : in[(pixel * groups + at.z) * group_units + at.x];
  }

  const Unit* in;
  Unit* out;
  int64_t first_pixel, groups, group_units;
  Geometry geometry;
};

// The reverse: each element of the image is the sum of its copies in the patches.
template <typename T>
struct SumPatches {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const Geometry& geometry = shape.geometry;
    const Geometry::Point element = Geometry::Unflatten(i, 1, shape.groups, shape.group_inputs),
                          at = geometry.InputPoint(element.image);
    T sum = 0;
    geometry.ForEachTap([&](int64_t number, const Geometry::Point& tap) {
      const int64_t pixel = geometry.OutputPixel(at, tap);
      if (pixel != Geometry::kPadding)
        sum += patches[((pixel * shape.groups + element.y) * geometry.taps() + number) *
                           shape.group_inputs +
                       element.x];
    });
    out[i] = sum;
  }

  const T* patches;
  T* out;
  ConvolutionShape shape;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_CONTRACTION_H_

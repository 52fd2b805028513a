#include "kernels/cpu/contraction/depthwise_convolution.h"

#include <vector>

#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"
#include "kernels/cpu/contraction/output_stage.h"

namespace runnel {
namespace {

constexpr int64_t kMaxTaps = 256;

struct Problem {
  const Window& window;
  int64_t channels;
  const float *input, *weights, *bias, *residual;
  const float* zeros;  // One pixel of padding, and the bias where there is none.
  float* output;
  OutputStage stage;
};

// kVectors vectors of channels of one output pixel. With kTaps zero, there are `taps` of them.
template <int kBytes, int kVectors, int kTaps>
RUNNEL_LOOP void Channels(const Problem& p, const float* const* pixels, int64_t taps,
                          int64_t channel, int64_t at) {
  constexpr int64_t kLanes = kBytes / sizeof(float);
  Vector<float, kBytes> pixel[1][kVectors];
  auto& sums = pixel[0];
  for (int v = 0; v < kVectors; ++v) sums[v] = LoadVector<kBytes>(p.bias + channel + v * kLanes);
  for (int64_t tap = 0; tap < (kTaps > 0 ? kTaps : taps); ++tap) {
    for (int v = 0; v < kVectors; ++v) {
      sums[v] += LoadVector<kBytes>(pixels[tap] + channel + v * kLanes) *
                 LoadVector<kBytes>(p.weights + tap * p.channels + channel + v * kLanes);
    }
  }
  p.stage.Normalize<float>(pixel, channel);
  for (int v = 0; v < kVectors; ++v) {
    if (p.residual != nullptr)
      sums[v] += LoadVector<kBytes>(p.residual + at + channel + v * kLanes);
    StoreVector(p.output + at + channel + v * kLanes, p.stage.Clamp<float>(sums[v]));
  }
}

template <int kBytes, int kTaps>
RUNNEL_LOOP void Pixel(const Problem& p, const float* const* pixels, int64_t taps, int64_t at) {
  constexpr int64_t kLanes = kBytes / sizeof(float);
  int64_t channel = 0;
  for (; channel + 4 * kLanes <= p.channels; channel += 4 * kLanes)
    Channels<kBytes, 4, kTaps>(p, pixels, taps, channel, at);
  for (; channel + kLanes <= p.channels; channel += kLanes)
    Channels<kBytes, 1, kTaps>(p, pixels, taps, channel, at);
  for (; channel < p.channels; ++channel)
    Channels<sizeof(float), 1, kTaps>(p, pixels, taps, channel, at);
}

constexpr int kRun = 4;

// kRun neighbouring pixels under a 3 x 3 window, clear of the sides. Each load serves several sums.
// A null line is padding. The channels are a multiple of the vector's.
template <int kBytes, int kStride>
RUNNEL_LOOP void PixelRun(const Problem& p, const float* const* lines, int64_t x, int64_t at) {
  using V = Vector<float, kBytes>;
  for (int64_t channel = 0; channel < p.channels; channel += kBytes / sizeof(float)) {
    V sums[kRun][1];
    for (auto& sum : sums) sum[0] = LoadVector<kBytes>(p.bias + channel);
#pragma clang loop unroll(full)
    for (int64_t i = 0; i < 3; ++i) {
      const float* line = (lines[i] != nullptr ? lines[i] + x * p.channels : p.zeros) + channel;
      const int64_t step = lines[i] != nullptr ? p.channels : 0;
      V weights[3];
      for (int64_t j = 0; j < 3; ++j)
        weights[j] = LoadVector<kBytes>(p.weights + (3 * i + j) * p.channels + channel);
#pragma clang loop unroll(full)
      for (int column = 0; column < (kRun - 1) * kStride + 3; ++column, line += step) {
        const V pixel = LoadVector<kBytes>(line);
#pragma clang loop unroll(full)
        for (int k = 0; k < kRun; ++k) {
          if (const int j = column - k * kStride; j >= 0 && j < 3) sums[k][0] += pixel * weights[j];
        }
      }
    }
    p.stage.Normalize<float>(sums, channel);
    for (int64_t k = 0; k < kRun; ++k)
      StoreVector(p.output + at + k * p.channels + channel, p.stage.Clamp<float>(sums[k][0]));
  }
}

// Short rows are mostly sides, where no run fits. Longer ones are better read in memory's order.
constexpr int64_t kMostSlidingWidth = 15;

// A 3 x 3 window that slides along a row, for one vector of channels. Its weights stay in
// registers, and each input is loaded once.
template <int kBytes>
class SlidingWindow {
 public:
  // A null line is padding.
  RUNNEL_LOOP SlidingWindow(const Problem& p, const float* const* lines, int64_t width,
                            int64_t channel)
      : p_(p), width_(width), channel_(channel), bias_(LoadVector<kBytes>(p.bias + channel)) {
    for (int i = 0; i < 3; ++i) {
      lines_[i] = (lines[i] != nullptr ? lines[i] : p.zeros) + channel;
      steps_[i] = lines[i] != nullptr ? p.channels : 0;
      for (int j = 0; j < 3; ++j)
        weights_[j][i] = LoadVector<kBytes>(p.weights + (3 * i + j) * p.channels + channel);
    }
  }

  // Makes `count` outputs, from the window whose first column is `x`.
  template <int kStride>
  RUNNEL_LOOP void Slide(int64_t x, int64_t count, float* output) const {
    Column column = Load(x);
    V begun = Add(bias_, column, 0), further = {};
    if constexpr (kStride == 1) {
      column = Load(++x);
      further = Add(begun, column, 1);
      begun = Add(bias_, column, 0);
    }
    for (; count > 0; --count, output += p_.channels) {
      if constexpr (kStride == 2) further = Add(begun, Load(++x), 1);
      column = Load(++x);
      const V value = p_.stage.template Normalized<float>(Add(further, column, 2), channel_);
      StoreVector(output, p_.stage.template Clamp<float>(value));
      if constexpr (kStride == 1) further = Add(begun, column, 1);
      begun = Add(bias_, column, 0);
    }
  }

 private:
  using V = Vector<float, kBytes>;
  struct Column {
    V rows[3];
  };

  RUNNEL_LOOP Column Load(int64_t x) const {
    if (static_cast<uint64_t>(x) >= static_cast<uint64_t>(width_)) return {};
    return {{LoadVector<kBytes>(lines_[0] + x * steps_[0]),
             LoadVector<kBytes>(lines_[1] + x * steps_[1]),
             LoadVector<kBytes>(lines_[2] + x * steps_[2])}};
  }

  RUNNEL_LOOP V Add(V sum, const Column& column, int j) const {
    for (int i = 0; i < 3; ++i) sum += column.rows[i] * weights_[j][i];
    return sum;
  }

  const Problem& p_;
  const int64_t width_, channel_;
  const V bias_;
  V weights_[3][3];  // By column.
  const float* lines_[3];
  int64_t steps_[3];
};

template <int kBytes>
RUNNEL_LOOP void SlideAlongRow(const Problem& p, const float* const* lines, const WindowAxis& width,
                               float* output) {
  for (int64_t channel = 0; channel < p.channels; channel += kBytes / sizeof(float)) {
    const SlidingWindow<kBytes> window(p, lines, width.input, channel);
    width.stride == 1 ? window.template Slide<1>(width.Start(0), width.output, output + channel)
                      : window.template Slide<2>(width.Start(0), width.output, output + channel);
  }
}

// With kSize zero, the window has any shape; otherwise it is that square.
template <int kSize>
struct Rows {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const Problem& problem, int64_t first_row, int64_t end_row) {
    // Copies, which the stores cannot be taken to change.
    const Problem p = problem;
    const WindowAxis height = p.window.height(), width = p.window.width();
    const int64_t rows = kSize > 0 ? kSize : height.size, columns = kSize > 0 ? kSize : width.size,
                  line = width.output * p.channels;
    const float *lines[kSize > 0 ? kSize : kMaxTaps], *pixels[kSize > 0 ? kSize * kSize : kMaxTaps];
    for (int64_t row = first_row; row < end_row; ++row) {
      for (int64_t i = 0; i < rows; ++i) {
        const int64_t y = height.Start(row % height.output) + i * height.dilation;
        lines[i] = y >= 0 && y < height.input ? p.input + (row / height.output * height.input + y) *
                                                              width.input * p.channels
                                              : nullptr;
      }
      const bool has_runs = kSize == 3 && width.dilation == 1 && width.stride <= 2 &&
                            p.residual == nullptr &&
                            p.channels % (kVectorBytes / sizeof(float)) == 0;
      if (has_runs && width.output <= kMostSlidingWidth) {
        SlideAlongRow<kVectorBytes>(p, lines, width, p.output + row * line);
        p.stage.Finish(p.output + row * line, line);
        continue;
      }
      for (int64_t column = 0; column < width.output; ++column) {
        if (has_runs && width.Start(column) >= 0 && column + kRun <= width.output &&
            width.Start(column + kRun - 1) + 3 <= width.input) {
          const int64_t at = row * line + column * p.channels;
          width.stride == 1 ? PixelRun<kVectorBytes, 1>(p, lines, width.Start(column), at)
                            : PixelRun<kVectorBytes, 2>(p, lines, width.Start(column), at);
          column += kRun - 1;
          continue;
        }
        for (int64_t j = 0; j < columns; ++j) {
          const int64_t x = width.Start(column) + j * width.dilation;
          for (int64_t i = 0; i < rows; ++i)
            pixels[i * columns + j] = lines[i] != nullptr && x >= 0 && x < width.input
                                          ? lines[i] + x * p.channels
                                          : p.zeros;
        }
        Pixel<kVectorBytes, kSize * kSize>(p, pixels, rows * columns,
                                           row * line + column * p.channels);
      }
      p.stage.Finish(p.output + row * line, line);
    }
  }
};

class DepthwiseConvolution final : public Contraction {
 public:
  DepthwiseConvolution(const ConvolutionPlan& plan, const ContractionOptions& options)
      : window_(plan.window),
        weights_(options.constant_weights),
        zeros_(plan.in_channels),
        stage_(OutputStage::Of(options.epilogue, options.dtype)),
        rows_(window_.height().size == 3 && window_.width().size == 3 ? Vectorized<Rows<3>>()
                                                                      : Vectorized<Rows<0>>()) {}

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& /*buffers*/) override {
    ASSIGN_OR_RETURN(const Tensor* weights, weights_.Get(*operands.weights));
    const Problem problem = {
        .window = window_,
        .channels = std::ssize(zeros_),
        .input = operands.input->data<float>(),
        .weights = weights->data<float>(),
        .bias = operands.bias != nullptr ? operands.bias->data<float>() : zeros_.data(),
        .residual = operands.residual != nullptr ? operands.residual->data<float>() : nullptr,
        .zeros = zeros_.data(),
        .output = operands.output->data<float>(),
        .stage = stage_.With(operands.normalization)};
    // Twice the arithmetic: the rows mostly lie in the caches of the cores that made them, and one
    // core would have to fetch them.
    const double row_cost =
        0.1 * static_cast<double>(window_.width().output * window_.taps() * problem.channels);
    ParallelFor(workers, window_.batch * window_.height().output, row_cost,
                [&](int64_t begin, int64_t end) { rows_(problem, begin, end); });
    return absl::OkStatus();
  }

 private:
  const Window window_;
  PlainWeights weights_;
  const std::vector<float> zeros_;
  const OutputStage stage_;
  void (*const rows_)(const Problem&, int64_t, int64_t);
};

}  // namespace

std::unique_ptr<Contraction> MakeDepthwiseConvolution(const ConvolutionPlan& plan,
                                                      const ContractionOptions& options) {
  const bool applies = options.dtype == DataType::kFloat32 && plan.window.spatial_rank == 2 &&
                       plan.window.taps() <= kMaxTaps && plan.groups > 1 &&
                       plan.group_inputs() == 1 && plan.group_outputs() == 1;
  return applies ? std::make_unique<DepthwiseConvolution>(plan, options) : nullptr;
}

}  // namespace runnel

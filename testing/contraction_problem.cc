#include "testing/contraction_problem.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "framework/weights/weight.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

int64_t Between(int64_t low, int64_t high, std::mt19937& random) {
  return low + static_cast<int64_t>(random() % (high - low + 1));
}

bool Coin(std::mt19937& random) { return random() % 2 == 0; }

Tensor Floats(const Shape& shape, std::mt19937& random) {
  return RandomTensor(DataType::kFloat32, shape, random);
}

// With `plain_stride` above zero, the window has that stride and three adjacent taps.
WindowAxis RandomAxis(int64_t longest, int64_t plain_stride, std::mt19937& random) {
  const bool is_plain_3 = plain_stride > 0;
  WindowAxis axis = {.size = 3, .stride = plain_stride};
  if (!is_plain_3)
    axis = {.size = Between(1, 4, random),
            .stride = Between(1, 3, random),
            .dilation = Between(1, 2, random)};
  axis.pad_before = Coin(random) ? 0 : Between(0, axis.extent(), random);
  const int64_t padding = axis.pad_before + (Coin(random) ? 0 : Between(0, axis.extent(), random));
  axis.input =
      std::max(Between(is_plain_3 ? longest / 2 : 1, longest, random), axis.extent() - padding);
  axis.output = (axis.input + padding - axis.extent()) / axis.stride + 1;
  return axis;
}

// The input pixel under a tap of an output pixel's window, or -1 for padding.
int64_t PixelUnder(const Window& window, int64_t pixel, int64_t tap) {
  int64_t found = 0, stride = 1;
  for (int i = 2; i >= 0; --i) {
    const WindowAxis& axis = window.axes[i];
    const int64_t at =
        pixel % axis.output * axis.stride - axis.pad_before + tap % axis.size * axis.dilation;
    if (at < 0 || at >= axis.input) return -1;
    found += at * stride;
    stride *= axis.input;
    pixel /= axis.output;
    tap /= axis.size;
  }
  return found + pixel * stride;
}

double Activate(const Epilogue& epilogue, double x) {
  switch (epilogue.activation) {
    case Activation::kRelu:
      return x < 0 ? 0 : x;
    case Activation::kRelu6:
      return x < 0 ? 0 : x > 6 ? 6 : x;
    case Activation::kLeakyRelu:
      return x < 0 ? x * epilogue.alpha : x;
    case Activation::kElu:
      return x < 0 ? std::expm1(x) : x;
    case Activation::kSwish:
      return x / (1 + std::exp(-x));
    default:
      return x;
  }
}

}  // namespace

ContractionProblem ContractionProblem::RandomMatMul(std::mt19937& random) {
  ContractionProblem problem;
  const auto size = [&] {
    return std::array{Between(1, 8, random), 16 * Between(1, 4, random),
                      Between(1, 150, random)}[random() % 3];
  };
  const int64_t m = size(), n = size(), k = random() % 8 == 0 ? Between(500, 1200, random) : size();
  const bool is_batched = m * n * k < 100000 && Coin(random);
  const auto batch = [&] {
    return is_batched ? Shape{Coin(random) ? 2 : 1, Coin(random) ? 3 : 1} : Shape();
  };
  const Shape of_a = batch(), of_b = batch(), of_result = Broadcast(of_a, of_b).value_or(Shape());
  MatMulPlan& plan = problem.matmul;
  plan = {.m = m, .n = n, .k = k, .transpose_a = Coin(random), .transpose_b = Coin(random)};
  plan.output = problem.output_ = of_result.Concat({m, n});
  plan.SetBatch(of_result, of_a, of_b);
  problem.input_ = Floats(of_a.Concat(plan.transpose_a ? Shape{k, m} : Shape{m, k}), random);
  problem.weights_ = Floats(of_b.Concat(plan.transpose_b ? Shape{n, k} : Shape{k, n}), random);
  problem.AddEpilogue(random);
  return problem;
}

ContractionProblem ContractionProblem::RandomConvolution(Kind kind, std::mt19937& random) {
  ContractionProblem problem;
  problem.is_convolution_ = true;
  problem.is_transposed_ = kind == Kind::kTransposed;
  ConvolutionPlan& plan = problem.convolution;
  const bool is_winograd = kind == Kind::kWinograd, is_depthwise = kind == Kind::kDepthwise;
  plan.window.batch = Between(1, 2, random);
  plan.window.spatial_rank = !is_winograd && !is_depthwise && random() % 4 == 0 ? 3 : 2;
  // Depthwise windows of 3 x 3 over whole vectors of channels have code of their own.
  const bool is_usual_depthwise = is_depthwise && Coin(random);
  const int64_t plain_stride = is_winograd ? 1 : is_usual_depthwise ? Between(1, 2, random) : 0;
  Shape image = {plan.window.batch}, filter;
  for (WindowAxis& axis : std::span(plan.window.axes).last(plan.window.spatial_rank)) {
    const int64_t longest = plan.window.spatial_rank == 3 ? 5 : Coin(random) ? 8 : 24;
    axis = RandomAxis(is_usual_depthwise ? 2 * longest : longest, plain_stride, random);
    image.Append(axis.input);
    filter.Append(axis.size);
  }
  const bool has_groups = kind == Kind::kGrouped || (problem.is_transposed_ && random() % 4 == 0);
  plan.groups = has_groups ? Between(2, 4, random) : 1;
  if (is_depthwise)
    plan.groups = is_usual_depthwise ? 16 * Between(1, 4, random) : Between(2, 70, random);
  const auto channels = [&] {
    return is_depthwise  ? 1
           : is_winograd ? 16 * Between(2, 5, random)
                         : Between(1, has_groups ? 9 : 36, random);
  };
  plan.in_channels = plan.groups * channels();
  plan.out_channels = plan.groups * channels();
  image.Append(plan.in_channels);
  const Shape result = plan.window.OutputShape(plan.out_channels);
  plan.output = problem.output_ = problem.is_transposed_ ? image : result;
  problem.input_ = Floats(problem.is_transposed_ ? result : image, random);
  problem.weights_ = Floats(filter.Concat({plan.group_inputs(), plan.out_channels}), random);
  if (!problem.is_transposed_) problem.AddEpilogue(random);
  return problem;
}

void ContractionProblem::AddEpilogue(std::mt19937& random) {
  using enum Activation;
  epilogue = {
      .has_bias = Coin(random),
      .has_normalization = Coin(random),
      .divides = Coin(random),
      .has_residual = Coin(random),
      .activation = std::array{kNone, kRelu, kRelu6, kLeakyRelu, kElu, kSwish}[random() % 6],
      .alpha = 0.25F};
  normalization_ = Floats({Epilogue::kNormalizationRows, output_.back()}, random);
  // Scales stay clear of zero, so that a quotient does not magnify the rounding of its sum.
  for (float& scale : normalization_.flat<float>().subspan(output_.back(), output_.back()))
    scale += std::copysign(0.5F, scale);
  bias_ = Floats({output_.back()}, random);
  residual_ = Floats(output_, random);
}

void ContractionProblem::RoundToLevels() {
  // Each row and column of weights, and each block of a pixel's channels, gets the largest level
  // once.
  const auto round = [](Tensor& factor, const auto& is_largest) {
    for (int64_t i = 0; i < factor.size(); ++i) {
      float& x = factor.data<float>()[i];
      x = (is_largest(i) ? std::copysign(127.0F, x)
                         : std::clamp(std::round(x * 64), -127.0F, 127.0F)) /
          128;
    }
  };
  round(input_, [&](int64_t i) { return i % input_.shape().back() % 64 == 0; });
  const int64_t last = weights_.shape().back();
  round(weights_, [&](int64_t i) { return i % last == 0 || i < last; });
}

void ContractionProblem::PutInInput(float value, std::mt19937& random) {
  input_.data<float>()[random() % input_.size()] = value;
}

void ContractionProblem::Poison(std::mt19937& random) {
  for (const float poison : {NAN, INFINITY}) PutInInput(poison, random);
}

std::vector<double> ContractionProblem::Multiply() const {
  const int64_t m = output_.dim(output_.rank() - 2), n = matmul.n, k = matmul.k;
  // Batches have two axes or none.
  const auto matrix = [](const Tensor& operand, int64_t row, int64_t column) {
    if (operand.rank() == 2) return operand.data<float>();
    return operand.data<float>() +
           (row % operand.dim(0) * operand.dim(1) + column % operand.dim(1)) *
               operand.shape().ElementsFrom(2);
  };
  std::vector<double> sums(output_.num_elements());
  for (int64_t at = 0; at < std::ssize(sums); ++at) {
    const int64_t batch = at / (m * n), i = at / n % m, j = at % n;
    const float* a = matrix(input_, batch / output_.dim(1), batch % output_.dim(1));
    const float* b = matrix(weights_, batch / output_.dim(1), batch % output_.dim(1));
    for (int64_t p = 0; p < k; ++p)
      sums[at] += double{a[matmul.transpose_a ? p * m + i : i * k + p]} *
                  b[matmul.transpose_b ? j * k + p : p * n + j];
  }
  return sums;
}

std::vector<double> ContractionProblem::Convolve() const {
  const ConvolutionPlan& plan = convolution;
  const int64_t inputs = plan.group_inputs(), outputs = plan.group_outputs();
  const float *input = input_.data<float>(), *weights = weights_.data<float>();
  std::vector<double> sums(output_.num_elements());
  for (int64_t pixel = 0; pixel < plan.window.output_pixels(); ++pixel) {
    for (int64_t tap = 0; tap < plan.window.taps(); ++tap) {
      const int64_t source = PixelUnder(plan.window, pixel, tap);
      for (int64_t out = 0; source >= 0 && out < plan.out_channels; ++out) {
        const int64_t in_image = source * plan.in_channels + out / outputs * inputs,
                      in_result = pixel * plan.out_channels + out;
        for (int64_t in = 0; in < inputs; ++in) {
          const double weight = weights[(tap * inputs + in) * plan.out_channels + out];
          sums[is_transposed_ ? in_image + in : in_result] +=
              weight * input[is_transposed_ ? in_result : in_image + in];
        }
      }
    }
  }
  return sums;
}

Tensor ContractionProblem::Answer() const {
  const std::vector<double> sums = is_convolution_ ? Convolve() : Multiply();
  Tensor answer = Tensor::Allocate(DataType::kFloat32, output_).value();
  for (int64_t i = 0; i < answer.size(); ++i) {
    const int64_t channels = output_.back(), channel = i % channels;
    double value = sums[i] + (epilogue.has_bias ? bias_.data<float>()[channel] : 0);
    if (epilogue.has_normalization) {
      const float* column = normalization_.data<float>() + channel;
      const double centred = value - column[Epilogue::kMeanRow * channels],
                   scale = column[Epilogue::kScaleRow * channels];
      value = (epilogue.divides ? centred / scale : centred * scale) +
              column[Epilogue::kOffsetRow * channels];
    }
    if (epilogue.has_residual) value += residual_.data<float>()[i];
    answer.data<float>()[i] = static_cast<float>(Activate(epilogue, value));
  }
  return answer;
}

std::shared_ptr<Weight> ContractionProblem::ConstantWeights() const {
  return std::make_shared<Weight>(weights_);
}

std::string ContractionProblem::Check(Contraction& contraction, Workers& workers) const {
  const Tensor want = Answer();
  BufferPool buffers;
  for (int run = 0; run < 2; ++run) {
    Tensor got = Tensor::Allocate(DataType::kFloat32, output_).value();
    std::ranges::fill(got.flat<float>(), 1e30F);
    const absl::Status status =
        contraction.Run({&input_, &weights_, epilogue.has_bias ? &bias_ : nullptr,
                         epilogue.has_residual ? &residual_ : nullptr, &got,
                         epilogue.has_normalization ? &normalization_ : nullptr},
                        workers, buffers);
    const std::string difference = status.ok() ? Difference(got, want, 1e-3) : status.ToString();
    if (!difference.empty())
      return absl::StrCat(input_.shape(), " with ", weights_.shape(), " and ",
                          ActivationName(epilogue.activation), ": ", difference);
  }
  return "";
}

}  // namespace runnel

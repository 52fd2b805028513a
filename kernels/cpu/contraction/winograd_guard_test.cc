#include "kernels/cpu/contraction/winograd_guard.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "common_runtime/threads/thread_pool.h"
#include "framework/weights/weight.h"
#include "kernels/cpu/contraction/winograd_convolution.h"
#include "testing/each_isa.h"
#include "testing/expect.h"

namespace runnel {
namespace {

constexpr int64_t kChannels = 32;

// A convolution of two square images with SAME padding, whose operands a test may then change.
class Layer {
 public:
  Layer(int64_t side, int seed) : random(seed), side_(side) {
    plan_.window.batch = 2;
    plan_.window.spatial_rank = 2;
    for (WindowAxis& axis : std::span(plan_.window.axes).last(2)) {
      axis.input = axis.output = side;
      axis.size = 3;
      axis.pad_before = 1;
    }
    plan_.groups = 1;
    plan_.in_channels = plan_.out_channels = kChannels;
    plan_.output = {2, side, side, kChannels};
    input_ = Tensor::Allocate(DataType::kFloat32, plan_.output).value();
    filter_ = Tensor::Allocate(DataType::kFloat32, {3, 3, kChannels, kChannels}).value();
    ChangeInput([&](int64_t, int64_t, int64_t, float) { return std::max(Normal(), 0.0F); });
    ChangeFilter([&](int64_t, int64_t, int64_t, float) { return Normal(); });
  }

  using Change = std::function<float(int64_t, int64_t, int64_t, float)>;

  // `change` takes the row, the column, the channel and the value.
  void ChangeInput(const Change& change) {
    for (int64_t i = 0; float& x : input_.flat<float>()) {
      x = change(i / kChannels / side_ % side_, i / kChannels % side_, i % kChannels, x);
      ++i;
    }
  }
  // `change` takes the tap, the input channel, the output channel and the weight.
  void ChangeFilter(const Change& change) {
    for (int64_t i = 0; float& x : filter_.flat<float>()) {
      x = change(i / kChannels / kChannels, i / kChannels % kChannels, i % kChannels, x);
      ++i;
    }
  }
  float Normal() { return std::normal_distribution<float>()(random); }

  // How many output pixels are summed directly.
  int64_t DirectPixels() {
    std::vector<int64_t> unsafe;
    const bool pays =
        WinogradGuard(plan_, 4, std::make_shared<Weight>(filter_))
            .Screen({&input_, &filter_, nullptr, nullptr, nullptr}, unsafe, pool_, buffers_)
            .value();
    return pays ? std::ssize(unsafe) : plan_.window.output_pixels();
  }

  // The greatest error of an output, as a fraction of the sum of its own terms' magnitudes.
  double WorstError() {
    std::vector<Tensor> outputs;
    ForEachIsa([&] {
      const auto convolution = MakeWinogradConvolution(
          plan_, {.constant_weights = std::make_shared<Weight>(filter_), .threads = 2});
      ASSERT_NE(convolution, nullptr);
      Tensor& output =
          outputs.emplace_back(Tensor::Allocate(DataType::kFloat32, plan_.output).value());
      ASSERT_OK(convolution->Run({&input_, &filter_, nullptr, nullptr, &output}, pool_, buffers_));
    });
    double worst = 0;
    for (int64_t i = 0; i < input_.size(); ++i) {
      const auto [sum, magnitudes] = Terms(i / kChannels, i % kChannels);
      for (const Tensor& output : outputs) {
        const double error = std::abs(output.data<float>()[i] - sum);
        if (error != 0) worst = std::isnan(error) ? INFINITY : std::max(worst, error / magnitudes);
      }
    }
    return worst;
  }

  std::mt19937 random;

 private:
  std::pair<double, double> Terms(int64_t pixel, int64_t output) const {
    double sum = 0, magnitudes = 0;
    for (int64_t tap = 0; tap < 9; ++tap) {
      const int64_t down = tap / 3 - 1, across = tap % 3 - 1, y = pixel / side_ % side_ + down,
                    x = pixel % side_ + across;
      if (y < 0 || y >= side_ || x < 0 || x >= side_) continue;
      const float* values = input_.data<float>() + (pixel + down * side_ + across) * kChannels;
      const float* weights = filter_.data<float>() + tap * kChannels * kChannels + output;
      for (int64_t c = 0; c < kChannels; ++c) {
        const double term = double{values[c]} * weights[c * kChannels];
        sum += term;
        magnitudes += std::abs(term);
      }
    }
    return {sum, magnitudes};
  }

  const int64_t side_;
  ConvolutionPlan plan_;
  Tensor input_, filter_;
  ThreadPool pool_{2};
  BufferPool buffers_;
};

// The first side gets tiles of two outputs, and the second tiles of four.
constexpr int64_t kSides[] = {6, 15};
constexpr double kTolerance = 1e-5;

TEST(WinogradGuardTest, OrdinaryLayersNeedNoDirectSums) {
  for (const float unit : {1e-15F, 1.0F, 1e8F}) {
    Layer layer(15, 1);
    // The channels come in different units, and one input and one output are dead.
    layer.ChangeInput(
        [&](auto, auto, int64_t c, float x) { return x * unit * (c % 2 == 0 ? 1.0F : 1e3F); });
    layer.ChangeFilter([](auto, int64_t c, int64_t output, float w) {
      return c == 3 || output == 5 ? 0 : c % 2 == 0 ? w : w / 1e3F;
    });
    EXPECT_EQ(layer.DirectPixels(), 0) << unit;
    EXPECT_LT(layer.WorstError(), kTolerance) << unit;
  }
}

TEST(WinogradGuardTest, AFillValueCostsOnlyItsOwnTile) {
  Layer layer(15, 1);
  layer.ChangeInput(
      [](int64_t y, int64_t x, auto, float value) { return y == 5 && x == 5 ? -9999 : value; });
  // In each image, nine of the tile's sixteen outputs have the value in their windows.
  EXPECT_EQ(layer.DirectPixels(), 2 * 7);
}

TEST(WinogradGuardTest, ALargeValueStaysInItsWindow) {
  for (const int64_t side : kSides) {
    for (const float large : {10.0F, 30.0F, 60.0F, -300.0F, -9999.0F, 1e20F, 1e36F}) {
      for (const int64_t channels : {int64_t{1}, kChannels}) {
        Layer layer(side, static_cast<int>(channels));
        layer.ChangeInput([&](int64_t y, int64_t x, int64_t c, float value) {
          return y % 9 == 3 && x % 7 == 4 && c < channels ? large : value;
        });
        EXPECT_LT(layer.WorstError(), kTolerance) << side << " " << large << " " << channels;
      }
    }
  }
}

TEST(WinogradGuardTest, QuietRegionsBesideLoudOnesKeepTheirPrecision) {
  for (const int64_t side : kSides) {
    for (const float quiet : {0.2F, 0.08F, 0.01F, 1e-8F, 0.0F}) {
      Layer layer(side, 2);
      layer.ChangeInput([&](int64_t y, int64_t x, auto, float value) {
        return x + y < side ? value * quiet : value;
      });
      EXPECT_LT(layer.WorstError(), kTolerance) << side << " " << quiet;
    }
  }
}

TEST(WinogradGuardTest, SparseAndHeavyTailedInputsKeepTheirPrecision) {
  for (const unsigned one_in : {1, 5, 20, 500}) {
    for (const float spread : {0.0F, 1.0F, 3.0F}) {
      Layer layer(15, 3);
      layer.ChangeInput([&](auto, auto, auto, auto) {
        return layer.random() % one_in == 0 ? std::exp(spread * layer.Normal()) : 0;
      });
      EXPECT_LT(layer.WorstError(), kTolerance) << one_in << " " << spread;
    }
  }
}

TEST(WinogradGuardTest, TermsThatAnOutputIgnoresDoNotExcuseItsErrors) {
  const std::vector<std::function<bool(int64_t, int64_t, int64_t)>> zeros = {
      [](auto, int64_t c, int64_t output) { return c != output; },
      [](auto, int64_t c, int64_t output) { return c < 4 && output == 7; },
      [](int64_t tap, auto, auto) { return tap == 4; }};
  for (const auto& is_zero : zeros) {
    Layer layer(15, 4);
    layer.ChangeFilter([&](int64_t tap, int64_t c, int64_t output, float w) {
      return is_zero(tap, c, output) ? 0 : w;
    });
    layer.ChangeInput([](int64_t y, int64_t x, int64_t c, float value) {
      return y == 5 && x == 5 ? 1e7F : c < 4 && y > 8 ? 1e6F : y == 12 && x == 5 ? 1e5F : value;
    });
    EXPECT_LT(layer.WorstError(), kTolerance);
  }
}

TEST(WinogradGuardTest, SumsOfIntegersAreExact) {
  for (const int64_t side : kSides) {
    for (const float step : {1.0F, 1.0F / 16, 37.0F}) {
      Layer layer(side, 5);
      layer.ChangeInput(
          [&](auto, auto, auto, auto) { return static_cast<float>(layer.random() % 16); });
      layer.ChangeFilter([&](auto, auto, auto, float w) {
        return step * std::copysign(std::ceil(9 * std::abs(w)), w);
      });
      EXPECT_EQ(layer.WorstError(), 0) << side << " " << step;
    }
  }
}

TEST(WinogradGuardTest, AHugeValueWithoutWeightsHasNoEffect) {
  Layer layer(15, 6);
  layer.ChangeFilter([](auto, int64_t c, auto, float w) { return c == 0 ? 0 : w; });
  layer.ChangeInput([](auto, auto, int64_t c, float value) { return c == 0 ? 3e38F : value; });
  EXPECT_LT(layer.WorstError(), kTolerance);
}

}  // namespace
}  // namespace runnel

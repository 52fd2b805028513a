#include "kernels/cpu/contraction/winograd_convolution.h"

#include <algorithm>
#include <vector>

#include "framework/base/errors.h"
#include "kernels/cpu/contraction/direct_convolution.h"
#include "kernels/cpu/contraction/gemm.h"
#include "kernels/cpu/contraction/winograd_guard.h"
#include "kernels/cpu/contraction/winograd_products.h"
#include "kernels/cpu/contraction/winograd_transforms.h"

namespace runnel {
namespace {

// How the output is cut into tiles, and the tiles into blocks that go through all three stages
// while they are in the cache.
struct Tiling {
  Tiling(const ConvolutionPlan& plan, int size, int threads)
      : size(size),
        points(int64_t{size + 2} * (size + 2)),
        rows(CeilDiv(plan.window.height().output, size)),
        columns(CeilDiv(plan.window.width().output, size)),
        count(plan.window.batch * rows * columns) {
    // Each block streams all the weights, so it takes a few strips of rows even if it overflows.
    constexpr int64_t kCacheBytes = 384 << 10, kLeastStrips = 4, kMostStrips = 16;
    const int64_t strip_bytes =
        kGemmTileRows * points * (plan.in_channels + plan.out_channels) * int64_t{sizeof(float)};
    block = std::clamp(kCacheBytes / strip_bytes, kLeastStrips, kMostStrips) * kGemmTileRows;
    threads_share_blocks = count < 2 * block * threads;
    if (threads_share_blocks) block = count;
    if (!threads_share_blocks)
      block = RoundUp(CeilDiv(count, RoundUp(CeilDiv(count, block), threads)), kGemmTileRows);
  }

  int size;
  int64_t points, rows, columns, count, block = 0;
  bool threads_share_blocks = false;  // Too few tiles to give each thread blocks of its own.
};

// In multiplications, counting the wait for weights that come from memory, and the transforms.
double EstimateCost(const ConvolutionPlan& plan, int64_t points, int64_t tiles, bool transforms) {
  constexpr double kRowsToHideWeights = 16, kTransformCost = 12;
  const auto inputs = static_cast<double>(plan.in_channels),
             outputs = static_cast<double>(plan.out_channels), rows = static_cast<double>(tiles);
  return static_cast<double>(points) *
         (std::max(rows, kRowsToHideWeights) * inputs * outputs +
          (transforms ? kTransformCost * rows * (inputs + outputs) : 0));
}

class WinogradConvolution final : public Contraction {
 public:
  WinogradConvolution(const ConvolutionPlan& plan, const ContractionOptions& options,
                      const Tiling& tiling)
      : plan_(plan),
        options_(options),
        tiling_(tiling),
        transforms_(WinogradTransforms::For(tiling.size)),
        products_(plan, options, tiling.size, tiling.block),
        guard_(plan, tiling.size, options.constant_weights),
        stage_(OutputStage::Of(options.epilogue, options.dtype)),
        zeros_(std::max(plan.in_channels, plan.out_channels)) {}

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    std::vector<int64_t> unsafe;
    ASSIGN_OR_RETURN(const bool pays, guard_.Screen(operands, unsafe, workers, buffers));
    if (pays) RETURN_IF_ERROR(RunTiles(operands, workers, buffers));
    if (pays && unsafe.empty()) return absl::OkStatus();
    if (direct_ == nullptr) direct_ = MakeDirectConvolution(plan_, options_);
    return pays ? direct_->RunAt(unsafe, operands, workers, buffers)
                : direct_->Run(operands, workers, buffers);
  }

 private:
  struct Job {
    const ContractionOperands& operands;
    float* points;
    float* scratch;  // For `products_`.
  };
  struct Corner {
    int64_t image, y, x;
  };

  absl::Status RunTiles(const ContractionOperands& operands, Workers& workers,
                        BufferPool& buffers) {
    RETURN_IF_ERROR(products_.Prepare(*operands.weights, workers, buffers));
    Scratch points(buffers), scratch(buffers);
    RETURN_IF_ERROR(
        scratch.Allocate(DataType::kFloat32, {workers.size(), products_.scratch_size()}));
    const int64_t block_size =
        tiling_.points * (PointStride(plan_.in_channels) + PointStride(plan_.out_channels));
    RETURN_IF_ERROR(points.Allocate(
        DataType::kFloat32, {tiling_.threads_share_blocks ? 1 : workers.size(), block_size}));
    if (tiling_.threads_share_blocks) {
      RunBlock({operands, points->data<float>(), scratch->data<float>()}, 0, workers);
    } else {
      workers.Run(CeilDiv(tiling_.count, tiling_.block), [&](int64_t block, int worker) {
        Workers alone;
        RunBlock({operands, points->data<float>() + worker * block_size,
                  scratch->data<float>() + worker * products_.scratch_size()},
                 block * tiling_.block, alone);
      });
    }
    return absl::OkStatus();
  }

  // An odd number of cache lines, so that a tile's points do not compete for one set of the cache.
  int64_t PointStride(int64_t channels) const { return (tiling_.block * channels / 16 | 1) * 16; }

  Corner CornerOf(int64_t tile) const {
    const int64_t row = tile / tiling_.columns;
    return {row / tiling_.rows, row % tiling_.rows * tiling_.size,
            tile % tiling_.columns * tiling_.size};
  }

  void TransformInput(const Job& job, int64_t tile, float* points) const {
    const WindowAxis &height = plan_.window.height(), &width = plan_.window.width();
    const Corner corner = CornerOf(tile);
    const float *image = job.operands.input->data<float>() +
                         corner.image * height.input * width.input * plan_.in_channels,
                *pixels[WinogradTransforms::kMaxPoints];
    const float** pixel = pixels;
    for (int64_t y = height.Start(corner.y), bottom = y + tiling_.size + 2; y < bottom; ++y) {
      for (int64_t x = width.Start(corner.x), right = x + tiling_.size + 2; x < right; ++x) {
        *pixel++ = y >= 0 && y < height.input && x >= 0 && x < width.input
                       ? image + (y * width.input + x) * plan_.in_channels
                       : zeros_.data();
      }
    }
    transforms_.input(pixels, points, PointStride(plan_.in_channels), plan_.in_channels);
  }

  void TransformOutput(const Job& job, int64_t tile, const float* points) const {
    const int64_t height = plan_.window.height().output, width = plan_.window.width().output,
                  channels = plan_.out_channels;
    const Corner corner = CornerOf(tile);
    int64_t pixels[WinogradTransforms::kMaxPoints], count = 0;
    for (int64_t y = corner.y; y < corner.y + tiling_.size; ++y) {
      for (int64_t x = corner.x; x < corner.x + tiling_.size; ++x)
        pixels[count++] =
            y < height && x < width ? ((corner.image * height + y) * width + x) * channels : -1;
    }
    const auto& [input, weights, bias, residual, output, normalization] = job.operands;
    transforms_.output(points, PointStride(channels), pixels,
                       bias != nullptr ? bias->data<float>() : zeros_.data(),
                       residual != nullptr ? residual->data<float>() : nullptr,
                       stage_.With(normalization), output->data<float>(), channels);
    for (int64_t i = 0; i < count; ++i) {
      if (pixels[i] >= 0) stage_.Finish(output->data<float>() + pixels[i], channels);
    }
  }

  void RunBlock(const Job& job, int64_t first, Workers& workers) const {
    const int64_t tiles = std::min(tiling_.block, tiling_.count - first),
                  inputs = plan_.in_channels, outputs = plan_.out_channels;
    float *const factors = job.points, *const products =
                                           factors + tiling_.points * PointStride(inputs);
    const auto cost = [&](int64_t channels) {
      return 0.15 * static_cast<double>(tiling_.points * channels);
    };
    ParallelFor(workers, tiles, cost(inputs), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) TransformInput(job, first + i, factors + i * inputs);
    });
    products_.Multiply({factors, PointStride(inputs), products, PointStride(outputs), tiles},
                       job.scratch, workers);
    ParallelFor(workers, tiles, cost(outputs), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) TransformOutput(job, first + i, products + i * outputs);
    });
  }

  const ConvolutionPlan plan_;
  const ContractionOptions options_;
  const Tiling tiling_;
  const WinogradTransforms transforms_;
  WinogradProducts products_;
  WinogradGuard guard_;
  const OutputStage stage_;
  const std::vector<float> zeros_;  // One pixel of padding, and the bias where there is none.
  std::unique_ptr<SelectiveConvolution> direct_;
};

}  // namespace

std::unique_ptr<Contraction> MakeWinogradConvolution(const ConvolutionPlan& plan,
                                                     const ContractionOptions& options) {
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.size == 3 && axis.stride == 1 && axis.dilation == 1;
  };
  if (options.dtype != DataType::kFloat32 || options.constant_weights == nullptr ||
      plan.groups != 1 || plan.window.spatial_rank != 2 || !is_plain(plan.window.height()) ||
      !is_plain(plan.window.width()) ||
      plan.in_channels % WinogradTransforms::kChannelMultiple != 0 ||
      plan.out_channels % WinogradTransforms::kChannelMultiple != 0) {
    return nullptr;
  }
  const auto cost = [&](const Tiling& tiling) {
    return EstimateCost(plan, tiling.points, tiling.count, true);
  };
  const Tiling best = std::ranges::min(Tiling(plan, 2, options.threads),
                                       Tiling(plan, 4, options.threads), {}, cost);
  if (cost(best) > 0.9 * EstimateCost(plan, plan.window.taps(), plan.window.output_pixels(), false))
    return nullptr;
  return std::make_unique<WinogradConvolution>(plan, options, best);
}

}  // namespace runnel

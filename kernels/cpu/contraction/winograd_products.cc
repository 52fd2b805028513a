#include "kernels/cpu/contraction/winograd_products.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"

namespace runnel {
namespace {

constexpr int64_t kTaps = 9;
constexpr int64_t kMostKeptBytes = int64_t{2560} << 10;

// A chunk shares the second-level cache with the factors and the products.
int64_t ChunkRows(int64_t inputs, int64_t bytes_of_row) {
  const int64_t chunk_bytes = ActiveIsa() == Isa::kAvx512 ? 320 << 10 : 160 << 10;
  return CeilDiv(inputs, CeilDiv(inputs, chunk_bytes / bytes_of_row));
}

}  // namespace

WinogradProducts::WinogradProducts(const ConvolutionPlan& plan, const ContractionOptions& options,
                                   int tile_size, int64_t most_tiles)
    : inputs_(plan.in_channels),
      outputs_(plan.out_channels),
      points_(int64_t{tile_size + 2} * (tile_size + 2)),
      keeps_filter_(points_ * inputs_ * outputs_ * int64_t{sizeof(float)} <= kMostKeptBytes),
      transforms_(WinogradTransforms::For(tile_size)),
      gemm_(GemmKernel::For(options.dtype), most_tiles, outputs_, inputs_, 1),
      kernel_(GemmKernel::For(options.dtype)),
      chunk_columns_(kernel_.panel_columns * (VectorRegisters(ActiveIsa()) / 16)),
      chunk_rows_(ChunkRows(inputs_, points_ * chunk_columns_ * int64_t{sizeof(float)})),
      kept_(options.constant_weights,
            absl::StrCat("winograd ", tile_size, " of ", inputs_, "x", outputs_, ", in panels of ",
                         kernel_.panel_columns),
            options.dtype, points_ * gemm_.packed_size()),
      panels_(options, {.rows = kTaps * inputs_,
                        .columns = outputs_,
                        .row_stride = outputs_,
                        .column_stride = 1}),
      transform_panel_(WinogradTransforms::ForFilter(tile_size, panels_.dtype())) {}

absl::Status WinogradProducts::Prepare(const Tensor& filter, Workers& workers,
                                       BufferPool& buffers) {
  // The filter is constant, so neither form lies in scratch memory.
  Scratch unused(buffers);
  const auto transform = [&](const Tensor& plain, Tensor& transformed) {
    TransformFilter(plain, transformed, workers);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(filter_, keeps_filter_ ? kept_.Get(filter, unused, transform)
                                          : panels_.Get(filter, unused, workers));
  return absl::OkStatus();
}

void WinogradProducts::TransformFilter(const Tensor& filter, Tensor& transformed,
                                       Workers& workers) const {
  const int64_t width = kernel_.panel_columns;
  if (outputs_ % width != 0) Clear(transformed);
  ParallelFor(workers, CeilDiv(outputs_, width), 10.0 * static_cast<double>(inputs_ * width),
              [&](int64_t begin, int64_t end) {
                for (int64_t column = begin * width; column < end * width; column += width) {
                  transforms_.filter({.taps = filter.data<float>() + column,
                                      .tap_stride = inputs_ * outputs_,
                                      .row_stride = outputs_,
                                      .rows = inputs_,
                                      .columns = std::min(width, outputs_ - column),
                                      .points = transformed.data<float>() + column * inputs_,
                                      .point_stride = gemm_.packed_size()});
                }
              });
}

int64_t WinogradProducts::scratch_size() const {
  // One more cache line for each point keeps them out of one another's sets in the cache.
  return keeps_filter_ ? 0 : points_ * (chunk_rows_ * chunk_columns_ + 16);
}

void WinogradProducts::Multiply(const Block& block, float* scratch, Workers& workers) const {
  if (keeps_filter_) return MultiplyByKeptFilter(block, workers);
  // Each share of the tiles repeats the transform. There are several where the sums of all would
  // not stay in the cache between chunks, or where the columns would leave threads idle.
  constexpr int64_t kMostTiles = 36;
  const int64_t strips = CeilDiv(outputs_, chunk_columns_),
                shares =
                    std::max(CeilDiv(block.tiles, kMostTiles), CeilDiv(workers.size(), strips)),
                share = std::max<int64_t>(CeilDiv(block.tiles, shares), kGemmTileRows);
  workers.Run(CeilDiv(block.tiles, share) * strips, [&](int64_t task, int worker) {
    const int64_t first = task / strips * share;
    MultiplyColumns(
        {block.factors + first * inputs_, block.factor_stride, block.products + first * outputs_,
         block.product_stride, std::min(share, block.tiles - first)},
        task % strips * chunk_columns_, scratch + worker * scratch_size());
  });
}

void WinogradProducts::MultiplyByKeptFilter(const Block& block, Workers& workers) const {
  const auto filter_at = [&](int64_t point) {
    return filter_->data<float>() + point % points_ * gemm_.packed_size();
  };
  workers.Run(points_, [&](int64_t point, int /*worker*/) {
    GemmOperands product = {.a = block.factors + point * block.factor_stride,
                            .a_stride = inputs_,
                            .depth = inputs_,
                            .c = block.products + point * block.product_stride,
                            .c_stride = outputs_};
    gemm_.UsePacked(filter_at(point), product);
    gemm_.RunAlone(product, block.tiles, filter_at(point + 1));
  });
}

void WinogradProducts::MultiplyColumns(const Block& block, int64_t first_column,
                                       float* scratch) const {
  GemmOperands source;
  panels_.Bind(*filter_, 0, source);
  const int64_t width = kernel_.panel_columns, point_stride = scratch_size() / points_,
                columns = std::min(chunk_columns_, outputs_ - first_column),
                panel_count = CeilDiv(columns, width),
                row_bytes = width * static_cast<int64_t>(ElementSize(panels_.dtype()));
  const auto taps_at = [&](int64_t panel, int64_t row) {
    return filter_->data<char>() +
           ((first_column / width + panel) * kTaps * inputs_ + row) * row_bytes;
  };
  for (int64_t top = 0; top < inputs_; top += chunk_rows_) {
    const int64_t rows = std::min(chunk_rows_, inputs_ - top), next = top + rows;
    for (int64_t panel = 0; panel < panel_count; ++panel) {
      transform_panel_({.taps = taps_at(panel, top),
                        .tap_stride = inputs_ * width,
                        .row_stride = width,
                        .rows = rows,
                        .columns = width,
                        .points = scratch + panel * rows * width,
                        .point_stride = point_stride,
                        .steps = source.steps,
                        .first_column = first_column + panel * width});
    }
    for (int64_t point = 0; point < points_; ++point) {
      float* const sums = block.products + point * block.product_stride + first_column;
      GemmBlock part = {0, block.tiles, 0, columns};
      // The taps of the next chunk are fetched while this one is multiplied.
      if (const int64_t piece = point * panel_count * kTaps / points_; next < inputs_) {
        part.upcoming = taps_at(piece / kTaps, piece % kTaps * inputs_ + next);
        part.upcoming_bytes = std::min(chunk_rows_, inputs_ - next) * row_bytes;
      }
      kernel_.run({.a = block.factors + point * block.factor_stride + top,
                   .a_stride = inputs_,
                   .depth = rows,
                   .b = scratch + point * point_stride,
                   .b_row_stride = width,
                   .b_panel_stride = rows * width,
                   .c = sums,
                   .c_stride = outputs_,
                   .residual = top > 0 ? sums : nullptr},
                  part);
    }
  }
}

}  // namespace runnel

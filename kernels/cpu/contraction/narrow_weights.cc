#include "kernels/cpu/contraction/narrow_weights.h"

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "kernels/math/narrow_floats.h"

namespace runnel {
namespace {

// Calls `visit(first_column, floats, worker)` with each panel as a dense matrix of the panel's
// width, which spares a whole copy of the weight.
template <typename Visitor>
void ForEachPanel(const Tensor& plain, const Panels& panels, Workers& workers, Visitor visit) {
  const int64_t size = panels.rows * panels.width, count = CeilDiv(panels.columns, panels.width);
  std::vector<std::vector<float>> scratch(workers.size());
  ParallelTasks(workers, count, static_cast<double>(count * size), [&](int64_t panel, int worker) {
    Panels one = panels;
    one.columns = std::min(panels.width, panels.columns - panel * panels.width);
    one.offset = panel * panels.width * panels.column_stride;
    one.interleaved_rows = 1;
    scratch[worker].resize(size);
    Workers alone;
    one.Pack(plain.data(), sizeof(float), scratch[worker].data(), alone);
    visit(panel * panels.width, std::span<const float>(scratch[worker]), worker);
  });
}

// Puts a dense matrix of the panels' width in its place among them.
template <typename T>
void Interleave(const std::vector<T>& dense, const Panels& panels, int64_t first_column,
                T* packed) {
  Panels one = panels;
  one.columns = one.row_stride = panels.width;
  one.column_stride = 1;
  Workers alone;
  one.Pack(dense.data(), sizeof(T), packed + first_column * panels.padded_rows(), alone);
}

// As an integer, which a NaN makes largest of all.
int32_t MagnitudeBits(float x) { return std::bit_cast<int32_t>(x) & 0x7FFFFFFF; }

// Sets the scale of each column of a panel, and raises each channel's scale to the share of its
// column's largest magnitude that any of its weights has. A NaN or an infinity becomes its column's
// scale, so none of that column's results is finite.
void MeasurePanel(std::span<const float> panel, int64_t width, float* column_scales,
                  std::span<float> channel_scales) {
  const int64_t rows = std::ssize(panel) / width;
  std::vector<int32_t> largest(width);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < width; ++i)
      largest[i] = std::max(largest[i], MagnitudeBits(panel[row * width + i]));
  }
  std::vector<float> inverses(width);
  for (int64_t i = 0; i < width; ++i) {
    column_scales[i] = std::bit_cast<float>(largest[i]) / 127;
    inverses[i] = InverseOfScale(column_scales[i]) / 127;
  }
  for (int64_t row = 0; row < rows; ++row) {
    int32_t share = 0;
    for (int64_t i = 0; i < width; ++i)
      share = std::max(share,
                       inverses[i] > 0 ? MagnitudeBits(panel[row * width + i] * inverses[i]) : 0);
    float& scale = channel_scales[row % std::ssize(channel_scales)];
    scale = std::max(scale, std::bit_cast<float>(share));
  }
}

std::vector<uint8_t> QuantizePanel(std::span<const float> panel, int64_t width,
                                   const float* column_scales,
                                   std::span<const float> channel_scales) {
  std::vector<float> inverses(width);
  std::transform(column_scales, column_scales + width, inverses.begin(), InverseOfScale);
  std::vector<uint8_t> levels(panel.size());
  const float* const columns = inverses.data();
  for (int64_t row = 0; row < std::ssize(panel) / width; ++row) {
    const float stretch = 1 / channel_scales[row % std::ssize(channel_scales)];
    const float* const from = &panel[row * width];
    uint8_t* const to = &levels[row * width];
    for (int64_t i = 0; i < width; ++i) {
      to[i] = static_cast<uint8_t>(std::bit_cast<uint32_t>(from[i] * columns[i] * stretch +
                                                           (kInt8Rounder + kInt8WeightZero)));
    }
  }
  return levels;
}

}  // namespace

absl::StatusOr<Tensor> Bfloat16Panels(Weight& weight, const Panels& panels, Workers& workers) {
  if (weight.narrow() != nullptr && weight.narrow()->dtype() == DataType::kBfloat16 &&
      weight.dequantization() == Dequantization())
    return weight.narrow()->Packed(panels, workers);
  const auto make = [&](const Tensor& plain) -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(DataType::kBfloat16, {panels.size()}));
    ForEachPanel(plain, panels, workers, [&](int64_t first, std::span<const float> panel, int) {
      std::vector<uint16_t> narrow(panel.size());
      std::ranges::transform(panel, narrow.begin(), math::ToBfloat16<float>);
      Interleave(narrow, panels, first, packed.data<uint16_t>());
    });
    return packed;
  };
  return weight.Form("bfloat16 " + panels.Name(), make);
}

absl::StatusOr<Int8Weights> Int8Weights::Of(Weight& weight, const Panels& panels, int64_t channels,
                                            Workers& workers) {
  // A channel of zeros must still pass on a NaN or an infinity.
  constexpr float kLeastChannelScale = 0x1p-16F;
  const int64_t columns_at = panels.size() / int64_t{sizeof(float)},
                channels_at = columns_at + RoundUp(panels.columns, panels.width);
  const auto make = [&](const Tensor& plain) -> absl::StatusOr<Tensor> {
    const int64_t padded_channels = RoundUp(channels, kInt8BlockChannels);
    ASSIGN_OR_RETURN(Tensor form,
                     Tensor::Allocate(DataType::kFloat32, {channels_at + padded_channels}));
    float* const column_scales = form.data<float>() + columns_at;
    std::vector of_workers(workers.size(), std::vector<float>(channels));
    ForEachPanel(plain, panels, workers,
                 [&](int64_t first, std::span<const float> panel, int worker) {
                   MeasurePanel(panel, panels.width, column_scales + first, of_workers[worker]);
                 });
    const std::span<float> channel_scales = form.flat<float>().subspan(channels_at);
    std::ranges::fill(channel_scales, kLeastChannelScale);
    for (const std::vector<float>& own : of_workers)
      std::ranges::transform(own, channel_scales, channel_scales.begin(), std::ranges::max);
    ForEachPanel(plain, panels, workers, [&](int64_t first, std::span<const float> panel, int) {
      Interleave(
          QuantizePanel(panel, panels.width, column_scales + first, channel_scales.first(channels)),
          panels, first, form.data<uint8_t>());
    });
    return form;
  };
  ASSIGN_OR_RETURN(
      const Tensor form,
      weight.Form(absl::StrCat("int8 of ", channels, " channels, ", panels.Name()), make));
  return Int8Weights{form, form.data<float>() + columns_at, form.data<float>() + channels_at};
}

}  // namespace runnel

#include "kernels/cpu/quantized/convolve.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "kernels/cpu/contraction/integer_gemm.h"

namespace runnel {
namespace {

constexpr int64_t kOutside = -1;

bool IsSigned(const ByteOperand& operand) { return operand.levels.dtype() == DataType::kQint8; }

// In unsigned numbers, whose arithmetic may wrap.
uint32_t Widen(uint8_t byte, bool is_signed) {
  return is_signed ? static_cast<uint32_t>(static_cast<int8_t>(byte)) : byte;
}

uint32_t ZeroPoint(const ByteOperand& operand, int64_t index) {
  return operand.zero_points[operand.zero_points.size() == 1 ? 0 : index];
}

bool HasOneZeroPoint(const ByteOperand& operand) {
  return std::ranges::count(operand.zero_points, operand.zero_points[0]) ==
         std::ssize(operand.zero_points);
}

// A row is one output pixel, and a part is a run of filters that see the same images and channels.
class Convolver {
 public:
  Convolver(const IntegerConvolution& plan, const ByteOperand& input, const ByteOperand& filter,
            Border border, int32_t* sums, KernelContext& c)
      : plan_(plan),
        input_(input),
        filter_(filter),
        border_(border),
        sums_(reinterpret_cast<uint32_t*>(sums)),
        c_(c),
        channels_(plan.channels / plan.feature_groups),
        part_size_(std::gcd(plan.filters / plan.feature_groups, plan.filters / plan.batch_groups)) {
    for (const WindowAxis& axis : plan.axes) {
      taps_ *= axis.size;
      input_pixels_ *= axis.input;
      output_pixels_ *= axis.output;
    }
    rows_ = plan.batch / plan.batch_groups * output_pixels_;
  }

  absl::Status Run() {
    if (filter_.levels.size() == 0) {
      std::fill_n(sums_, rows_ * plan_.filters, 0);
      return absl::OkStatus();
    }
    // A matmul does not pay for the few filters of a depthwise convolution's groups.
    constexpr int64_t kLeastPartSize = 4;
    const uint32_t zero = ZeroPoint(input_, 0);
    if ((part_size_ < kLeastPartSize && part_size_ < plan_.filters) ||
        (border_ == Border::kZero && Widen(zero & 0xFF, IsSigned(input_)) != zero))
      return SumDirectly();
    for (int64_t first = 0; first < plan_.filters; first += part_size_)
      RETURN_IF_ERROR(MultiplyPart(first));
    return absl::OkStatus();
  }

 private:
  int64_t ImageOf(int64_t row, int64_t filter) const {
    return filter / (plan_.filters / plan_.batch_groups) * (plan_.batch / plan_.batch_groups) +
           row / output_pixels_;
  }
  int64_t FirstChannelOf(int64_t filter) const {
    return filter / (plan_.filters / plan_.feature_groups) * channels_;
  }
  const uint8_t* Pixel(int64_t image, int64_t pixel) const {
    return input_.levels.data<uint8_t>() + (image * input_pixels_ + pixel) * plan_.channels;
  }

  // Sets `pixels` to the place in its image of each tap of a row's window, or to kOutside.
  void FindPixels(int64_t row, std::vector<int64_t>& pixels) const {
    pixels.resize(taps_);
    pixels[0] = 0;
    // Each axis, from the last, repeats the taps that are known for each of its own.
    int64_t known = 1, stride = 1;
    for (auto axis = plan_.axes.rbegin(); axis != plan_.axes.rend(); ++axis) {
      const int64_t start = axis->Start(row % axis->output), holes = axis->input_dilation;
      for (int64_t tap = axis->size - 1; tap >= 0; --tap) {
        int64_t at = start + tap * axis->dilation;
        if (holes > 1) at = at % holes == 0 ? at / holes : kOutside;
        const bool is_inside = at >= 0 && at < axis->input;
        for (int64_t i = 0; i < known; ++i)
          pixels[tap * known + i] =
              is_inside && pixels[i] != kOutside ? pixels[i] + at * stride : kOutside;
      }
      row /= axis->output;
      known *= axis->size;
      stride *= axis->input;
    }
  }

  absl::Status SumDirectly() {
    const int64_t filters = plan_.filters;
    Scratch weights(c_.buffers());
    RETURN_IF_ERROR(weights.Allocate(DataType::kUint32, {filter_.levels.size()}));
    for (int64_t first = 0; first < weights->size(); first += filters) {
      for (int64_t i = 0; i < filters; ++i) {
        weights->data<uint32_t>()[first + i] =
            Widen(filter_.levels.data<uint8_t>()[first + i], IsSigned(filter_)) -
            ZeroPoint(filter_, i);
      }
    }
    const auto sum_rows = [&](int64_t begin, int64_t end) {
      std::vector<int64_t> pixels;
      std::vector<uint32_t> values(filters);
      for (int64_t row = begin; row < end; ++row) {
        FindPixels(row, pixels);
        uint32_t* const sums = sums_ + row * filters;
        std::fill_n(sums, filters, 0);
        const uint32_t* weight = weights->data<uint32_t>();
        for (const int64_t pixel : pixels) {
          for (int64_t channel = 0; channel < channels_; ++channel, weight += filters) {
            SpreadValues(row, pixel, channel, values);
            for (int64_t i = 0; i < filters; ++i) sums[i] += values[i] * weight[i];
          }
        }
      }
    };
    ParallelFor(c_.workers(), rows_, 0.5 * static_cast<double>(weights->size()), sum_rows);
    return absl::OkStatus();
  }

  // Sets `values` to what each filter multiplies at one tap and one channel of its group.
  void SpreadValues(int64_t row, int64_t pixel, int64_t channel, std::span<uint32_t> values) const {
    const bool is_signed = IsSigned(input_);
    const bool is_depthwise = plan_.batch_groups == 1 && channels_ == 1 && part_size_ == 1;
    const int64_t run = is_depthwise ? plan_.filters : part_size_;
    for (int64_t first = 0; first < plan_.filters; first += run) {
      const int64_t image = ImageOf(row, first);
      const uint32_t zero = ZeroPoint(input_, image);
      uint32_t* const part = values.data() + first;
      if (pixel == kOutside) {
        std::fill_n(part, run, border_ == Border::kZero ? 0 : Widen(zero & 0xFF, is_signed) - zero);
        continue;
      }
      const uint8_t* const levels = Pixel(image, pixel) + FirstChannelOf(first) + channel;
      if (is_depthwise) {
        for (int64_t i = 0; i < run; ++i) part[i] = Widen(levels[i], is_signed) - zero;
      } else {
        std::fill_n(part, run, Widen(*levels, is_signed) - zero);
      }
    }
  }

  // Multiplies the windows, laid out as the rows of a matrix, by the part that starts at `first`.
  absl::Status MultiplyPart(int64_t first) {
    const int64_t depth = taps_ * channels_;
    const bool is_whole = part_size_ == plan_.filters;
    Scratch columns(c_.buffers()), windows(c_.buffers()), products(c_.buffers());
    const uint8_t* weights = filter_.levels.data<uint8_t>();
    if (!is_whole) {
      RETURN_IF_ERROR(columns.Allocate(DataType::kUint8, {depth, part_size_}));
      for (int64_t i = 0; i < depth; ++i)
        std::memcpy(columns->data<uint8_t>() + i * part_size_, weights + i * plan_.filters + first,
                    part_size_);
      weights = columns->data<uint8_t>();
    }

    const auto is_identity = [](const IntegerConvolution::Axis& axis) {
      return axis.size == 1 && axis.stride == 1 && axis.input_dilation == 1 &&
             axis.pad_before == 0 && axis.output == axis.input;
    };
    const bool is_matmul = is_whole && std::ranges::all_of(plan_.axes, is_identity);
    // Each matmul packs the weights again, so it needs many rows to repay that.
    constexpr int64_t kWindowBytes = 1 << 20, kLeastRows = 512;
    const int64_t most_rows = std::min(rows_, std::max(kWindowBytes / depth, kLeastRows));
    if (!is_matmul) RETURN_IF_ERROR(windows.Allocate(DataType::kUint8, {most_rows, depth}));
    if (!is_whole) RETURN_IF_ERROR(products.Allocate(DataType::kUint32, {most_rows, part_size_}));

    for (int64_t top = 0; top < rows_; top += most_rows) {
      RETURN_IF_ERROR(c_.run().limits.Check());
      const int64_t count = std::min(most_rows, rows_ - top);
      if (!is_matmul) GatherWindows(top, count, first, windows->data<uint8_t>());
      uint32_t* const sums = sums_ + top * plan_.filters + first;
      const Block block = {is_matmul ? Pixel(0, top) : windows->data<uint8_t>(),
                           weights,
                           is_whole ? sums : products->data<uint32_t>(),
                           top,
                           count,
                           first};
      RETURN_IF_ERROR(Multiply(block));
      for (int64_t row = 0; !is_whole && row < count; ++row)
        std::copy_n(block.sums + row * part_size_, part_size_, sums + row * plan_.filters);
    }
    return absl::OkStatus();
  }

  void GatherWindows(int64_t top, int64_t count, int64_t first_filter, uint8_t* windows) const {
    const int64_t depth = taps_ * channels_, first_channel = FirstChannelOf(first_filter);
    const auto gather = [&](int64_t begin, int64_t end) {
      std::vector<int64_t> pixels;
      for (int64_t row = begin; row < end; ++row) {
        FindPixels(top + row, pixels);
        const int64_t image = ImageOf(top + row, first_filter);
        uint8_t* to = windows + row * depth;
        for (const int64_t pixel : pixels) {
          to = pixel == kOutside ? std::fill_n(to, channels_, ZeroPoint(input_, image) & 0xFF)
                                 : std::copy_n(Pixel(image, pixel) + first_channel, channels_, to);
        }
      }
    };
    ParallelFor(c_.workers(), count, static_cast<double>(8 * taps_ + CeilDiv(depth, 16)), gather);
  }

  // Dense matrices: `count` rows from `top` on, and the part that starts at `first_filter`.
  struct Block {
    const uint8_t *windows, *weights;
    uint32_t* sums;
    int64_t top, count, first_filter;
  };

  // The matmul takes one zero point for each side, so where they vary their terms come after it.
  absl::Status Multiply(const Block& block) const {
    const int64_t depth = taps_ * channels_, width = part_size_;
    const uint32_t input_zero = ZeroPoint(input_, 0), filter_zero = ZeroPoint(filter_, 0);
    RETURN_IF_ERROR(MultiplyBytes({block.windows, IsSigned(input_), input_.zero_points[0]},
                                  {block.weights, IsSigned(filter_), filter_.zero_points[0]},
                                  block.count, width, depth, reinterpret_cast<int32_t*>(block.sums),
                                  c_.workers(), c_.buffers()));
    if (!HasOneZeroPoint(filter_)) {
      for (int64_t row = 0; row < block.count; ++row) {
        uint32_t total = 0;
        for (const uint8_t level : std::span(block.windows + row * depth, depth))
          total += Widen(level, IsSigned(input_)) - input_zero;
        for (int64_t i = 0; i < width; ++i)
          block.sums[row * width + i] -=
              total * (ZeroPoint(filter_, block.first_filter + i) - filter_zero);
      }
    }
    if (HasOneZeroPoint(input_)) return absl::OkStatus();
    std::vector<uint32_t> totals(width);
    for (int64_t i = 0; i < width; ++i)
      totals[i] = -static_cast<uint32_t>(depth) * ZeroPoint(filter_, block.first_filter + i);
    const bool is_signed = IsSigned(filter_);
    for (int64_t k = 0; k < depth; ++k) {
      for (int64_t i = 0; i < width; ++i)
        totals[i] += Widen(block.weights[k * width + i], is_signed);
    }
    for (int64_t row = 0; row < block.count; ++row) {
      const uint32_t excess =
          ZeroPoint(input_, ImageOf(block.top + row, block.first_filter)) - input_zero;
      for (int64_t i = 0; i < width; ++i) block.sums[row * width + i] -= excess * totals[i];
    }
    return absl::OkStatus();
  }

  const IntegerConvolution& plan_;
  const ByteOperand &input_, &filter_;
  const Border border_;
  uint32_t* const sums_;
  KernelContext& c_;
  const int64_t channels_;  // Of one group.
  const int64_t part_size_;
  int64_t taps_ = 1, input_pixels_ = 1, output_pixels_ = 1, rows_ = 0;
};

}  // namespace

absl::Status Convolve(const IntegerConvolution& plan, const ByteOperand& input,
                      const ByteOperand& filter, Border border, int32_t* sums, KernelContext& c) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  return Convolver(plan, input, filter, border, sums, c).Run();
}

}  // namespace runnel

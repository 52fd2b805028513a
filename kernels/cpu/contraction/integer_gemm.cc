#include "kernels/cpu/contraction/integer_gemm.h"

#include <algorithm>
#include <vector>

#include "framework/base/errors.h"
#include "framework/weights/panels.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "kernels/cpu/contraction/gemm.h"

namespace runnel {
namespace {

// Flipping the top bit turns signed levels into unsigned ones or back, and moves their zero by 128.
constexpr uint8_t kTopBit = 0x80;

// Makes packed levels unsigned, and sets each column's bias to the term that A's zero point adds:
// `-a_zero * sum(b - b_zero)`. Unsigned arithmetic wraps as the sums do.
void FinishPanels(const Panels& panels, uint8_t flip, uint32_t a_zero, uint32_t b_zero,
                  uint8_t* packed, uint32_t* bias, Workers& workers) {
  const int64_t rows = panels.padded_rows(), line = 4 * panels.width;
  const auto finish = [&](int64_t begin, int64_t end) {
    for (int64_t panel = begin; panel < end; ++panel) {
      std::vector<uint32_t> sums(line);
      uint8_t* levels = packed + panel * rows * panels.width;
      for (int64_t top = 0; top < rows; top += 4, levels += line) {
        for (int64_t i = 0; i < line; ++i) sums[i] += levels[i] ^= flip;
      }
      const auto padding = static_cast<uint32_t>((rows - panels.rows) * flip);
      for (int64_t i = 0; i < panels.width; ++i) {
        const uint32_t sum = sums[4 * i] + sums[4 * i + 1] + sums[4 * i + 2] + sums[4 * i + 3];
        bias[panel * panels.width + i] =
            -a_zero * (sum - padding - static_cast<uint32_t>(panels.rows) * b_zero);
      }
    }
  };
  ParallelFor(workers, CeilDiv(panels.columns, panels.width),
              0.2 * static_cast<double>(rows * panels.width), finish);
}

}  // namespace

absl::Status MultiplyBytes(const ByteMatrix& a, const ByteMatrix& b, int64_t m, int64_t n,
                           int64_t k, int32_t* c, Workers& workers, BufferPool& buffers,
                           const IntegerKernel* kernel) {
  if (std::min({m, n, k}) == 0) {
    std::fill_n(c, m * n, 0);
    return absl::OkStatus();
  }
  const IntegerKernel chosen = kernel != nullptr ? *kernel : IntegerKernels().front();
  const uint8_t a_flip = a.is_signed ? 0 : kTopBit, b_flip = b.is_signed ? kTopBit : 0;
  const uint32_t a_zero = static_cast<uint32_t>(a.zero_point) - a_flip,
                 b_zero = static_cast<uint32_t>(b.zero_point) + b_flip;
  const Panels panels = {.rows = k,
                         .columns = n,
                         .width = chosen.dot.gemm.panel_columns,
                         .row_stride = b.is_transposed ? 1 : n,
                         .column_stride = b.is_transposed ? k : 1,
                         .interleaved_rows = chosen.dot.channels_per_word};
  const int64_t row_words = chosen.dot.RowWords(k);
  Scratch rows(buffers), packed(buffers), bias(buffers);
  RETURN_IF_ERROR(rows.Allocate(DataType::kInt32, {m, row_words}));
  RETURN_IF_ERROR(packed.Allocate(DataType::kUint8, {panels.size()}));
  RETURN_IF_ERROR(bias.Allocate(DataType::kUint32, {RoundUp(n, panels.width)}));
  panels.Pack(b.levels, 1, packed->data(), workers);
  FinishPanels(panels, b_flip, a_zero, b_zero, packed->data<uint8_t>(), bias->data<uint32_t>(),
               workers);
  ParallelFor(workers, m, 0.1 * static_cast<double>(k), [&](int64_t begin, int64_t end) {
    const auto* levels = static_cast<const uint8_t*>(a.levels);
    std::vector<uint8_t> gathered(a.is_transposed ? k : 0);
    for (int64_t row = begin; row < end; ++row) {
      for (int64_t i = 0; i < std::ssize(gathered); ++i) gathered[i] = levels[i * m + row];
      chosen.encode(a.is_transposed ? gathered.data() : levels + row * k, k, a_flip,
                    static_cast<int32_t>(b_zero), rows->data<int32_t>() + row * row_words);
    }
  });
  const Gemm gemm(chosen.dot.gemm, m, n, chosen.dot.Depth(k), workers.size());
  GemmOperands operands = {.a = rows->data(),
                           .a_stride = row_words,
                           .depth = chosen.dot.Depth(k),
                           .c = c,
                           .c_stride = n,
                           .bias = bias->data()};
  gemm.UsePacked(packed->data(), operands);
  gemm.Run(operands, workers);
  return absl::OkStatus();
}

}  // namespace runnel

#include "kernels/cpu/contraction/gemm.h"

#include <algorithm>

#include "framework/tensor/shape.h"

namespace runnel {
namespace {

// This block of B and the next, which is being fetched, share a second-level cache with A's rows.
constexpr int64_t kBlockBytes = 128 << 10;
constexpr int64_t kMaxBlockRows = int64_t{32} * kGemmTileRows;

// The size of each of the fewest equal parts of `total`, in multiples of `unit`, that are about
// `most`.
int64_t EvenPart(int64_t total, int64_t most, int64_t unit) {
  return RoundUp(CeilDiv(total, CeilDiv(total, std::max(most, unit))), unit);
}

}  // namespace

Gemm::Gemm(const GemmKernel& kernel, int64_t m, int64_t n, int64_t k, int threads)
    : kernel_(kernel), m_(m), n_(n), k_(k) {
  // With few rows, reading B takes longer than multiplying by it.
  const double weight_bytes =
      static_cast<double>(packed_size()) * static_cast<double>(kernel.sum_bytes);
  nanoseconds_ = weight_bytes * std::max(static_cast<double>(m) / 160, 1.0 / 50);
  const int64_t unit = panel_columns() * (m <= 3 ? 4 : VectorRegisters(ActiveIsa()) / 16);
  block_columns_ = EvenPart(n, kBlockBytes / (k * kernel_.b_bytes), unit);
  block_rows_ = EvenPart(m, kMaxBlockRows, kGemmTileRows);
  // Several blocks a thread even out the load. Cutting the longer side shares the less between
  // them.
  const auto wanted = static_cast<int64_t>(
      threads == 1 ? 1 : std::min(8.0 * threads, 2 * nanoseconds_ / kMinParallelNanoseconds));
  while (CeilDiv(m, block_rows_) * CeilDiv(n, block_columns_) < wanted) {
    const bool rows_can = block_rows_ > int64_t{2} * kGemmTileRows,
               columns_can = block_columns_ > unit;
    if (!rows_can && !columns_can) break;
    if (rows_can && (m > n || !columns_can)) {
      block_rows_ = RoundUp(block_rows_ / 2, kGemmTileRows);
    } else {
      block_columns_ = RoundUp(block_columns_ / 2, unit);
    }
  }
  row_blocks_ = CeilDiv(m, block_rows_);
  column_blocks_ = CeilDiv(n, block_columns_);
}

int64_t Gemm::packed_size() const { return RoundUp(n_, panel_columns()) * k_; }

void Gemm::UsePacked(const void* packed, GemmOperands& operands) const {
  operands.b = packed;
  operands.b_row_stride = panel_columns();
  operands.b_panel_stride = panel_columns() * k_;
}

GemmBlock Gemm::BlockAt(int64_t index) const {
  const bool by_rows = m_ > n_;
  const int64_t row = (by_rows ? index / column_blocks_ : index % row_blocks_) * block_rows_;
  const int64_t column = (by_rows ? index % column_blocks_ : index / row_blocks_) * block_columns_;
  return {row, std::min(row + block_rows_, m_), column, std::min(column + block_columns_, n_)};
}

void Gemm::Expect(const void* packed, int64_t first_column, GemmBlock& block) const {
  block.upcoming = static_cast<const char*>(packed) + first_column * k_ * kernel_.b_bytes;
  block.upcoming_bytes = std::min(block_columns_, n_ - first_column) * k_ * kernel_.b_bytes;
}

void Gemm::Run(const GemmOperands& operands, Workers& workers) const {
  const int64_t blocks = row_blocks_ * column_blocks_;
  if (blocks == 1) return kernel_.run(operands, {0, m_, 0, n_});
  ParallelTasks(workers, blocks, nanoseconds_, [&](int64_t index, int /*worker*/) {
    GemmBlock block = BlockAt(index);
    const int64_t next_column = BlockAt((index + 1) % blocks).first_column;
    if (next_column != block.first_column && operands.b_row_stride == panel_columns())
      Expect(operands.b, next_column, block);
    kernel_.run(operands, block);
  });
}

void Gemm::RunAlone(const GemmOperands& operands, int64_t rows, const void* upcoming) const {
  for (int64_t column = 0; column < n_; column += block_columns_) {
    GemmBlock block = {0, rows, column, std::min(column + block_columns_, n_)};
    const bool is_last = block.end_column == n_;
    if (upcoming != nullptr)
      Expect(is_last ? upcoming : operands.b, is_last ? 0 : block.end_column, block);
    kernel_.run(operands, block);
  }
}

}  // namespace runnel

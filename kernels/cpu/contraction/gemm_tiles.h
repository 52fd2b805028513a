#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_TILES_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_TILES_H_

#include <cstdint>

#include "framework/platform/dispatch.h"
#include "framework/tensor/shape.h"
#include "framework/weights/panels.h"
#include "kernels/cpu/contraction/gemm_block.h"

namespace runnel {

#define RUNNEL_UNROLL _Pragma("clang loop unroll(full)")

// A tile's loop takes this many steps at once. With two, Arm's sums would spill from its registers.
inline constexpr int kStepsUnrolled = kIsArm ? 1 : 2;

// Fetches a little more of the next block of B at each step of a tile, so that memory works all the
// while. A tile of few rows leaves no time for that.
struct Prefetcher {
  template <int kRows, int kVectors>
  RUNNEL_LOOP void Step() {
    if constexpr (kRows > 3) __builtin_prefetch(next, 0, 2);
    next += bytes_for_each_panel * (kVectors / kPanelVectors);
  }

  const char* next;
  int64_t bytes_for_each_panel = 0;
};

// Where vector `v` of a tile's row lies in B.
template <int kLanes>
RUNNEL_LOOP int64_t PlaceOfVector(int v, int64_t panel_stride) {
  return v / kPanelVectors * panel_stride + int64_t{v % kPanelVectors} * kLanes;
}

// The loops of a Gemm and its epilogue. `Products` has the types of the elements of A, B and C as
// `Left`, `Right` and `Result`, and adds up one tile's products in `Sum`.
template <typename Products, int kVectorBytes>
class GemmTiles {
 public:
  using T = Products::Result;
  using Left = Products::Left;
  static constexpr int kLanes = kVectorBytes / sizeof(T), kPanelColumns = kPanelVectors * kLanes;
  static_assert(kPanelVectors == 2,
                "A partial tile stores the left and the right half of a panel.");

  RUNNEL_LOOP GemmTiles(const GemmOperands& operands, const GemmBlock& block, int64_t row_tiles)
      : g_(operands), block_(block), upcoming_{block.upcoming} {
    const int64_t steps = row_tiles *
                          CeilDiv(block.end_column - block.first_column, kPanelColumns) *
                          std::ssize(g_.taps) * g_.depth;
    if (block.upcoming_bytes > 0)
      upcoming_.bytes_for_each_panel = CeilDiv(block.upcoming_bytes, steps);
  }

  template <int kRows>
  RUNNEL_LOOP void Strip(int64_t row) {
    // Enough accumulators to hide the latency of a multiplication, and few enough to stay in
    // registers.
    constexpr int kPanels = VectorRegisters(kVectorBytes) == 32 ? (kRows <= 3 ? 4 : 2)
                            : kRows == 1                        ? 4
                            : kRows <= 3                        ? 2
                                                                : 1;
    const Left* rows[kRows];
    RUNNEL_UNROLL
    for (int r = 0; r < kRows; ++r)
      rows[r] = static_cast<const Left*>(g_.a) +
                (g_.row_starts != nullptr ? g_.row_starts[row + r] : (row + r) * g_.a_stride);
    int64_t column = block_.first_column;
    if constexpr (kPanels > 1) {
      for (; column + int64_t{kPanels} * kPanelColumns <= block_.end_column;
           column += int64_t{kPanels} * kPanelColumns)
        Tile<kRows, kPanels>(rows, row, column);
    }
    for (; column < block_.end_column; column += kPanelColumns) Tile<kRows, 1>(rows, row, column);
    for (int r = 0; r < kRows && g_.stage.activation.run != nullptr; ++r) {
      g_.stage.Finish(static_cast<T*>(g_.c) + (row + r) * g_.c_stride + block_.first_column,
                      block_.end_column - block_.first_column);
    }
  }

 private:
  using V = Vector<T, kVectorBytes>;

  template <int kRows, int kPanels>
  RUNNEL_LOOP void Tile(const Left* const (&rows)[kRows], int64_t row, int64_t column) {
    V sums[kRows][2 * kPanels] = {};
    Prefetcher upcoming = upcoming_;
    Products::template Sum<kVectorBytes>(
        g_, rows,
        static_cast<const Products::Right*>(g_.b) + column / kPanelColumns * g_.b_panel_stride,
        column, upcoming, sums);
    upcoming_ = upcoming;
    if (kPanels > 1 || column + kPanelColumns <= block_.end_column) return Store(sums, row, column);
    T partial[kRows][kPanelColumns];
    RUNNEL_UNROLL
    for (int r = 0; r < kRows; ++r) {
      StoreVector(partial[r], sums[r][0]);
      StoreVector(partial[r] + kLanes, sums[r][1]);
    }
    StorePartial(partial[0], kRows, row, column, block_.end_column - column);
  }

  template <int kRows, int kVectors>
  RUNNEL_LOOP void Store(V (&sums)[kRows][kVectors], int64_t row, int64_t column) const {
    const OutputStage stage = g_.stage;
    const int64_t stride = g_.c_stride, start = row * stride + column;
    const T *bias = static_cast<const T*>(g_.bias), *residual = static_cast<const T*>(g_.residual);
    T* const c = static_cast<T*>(g_.c);
    RUNNEL_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const V shift =
          bias == nullptr ? V{} : LoadVector<kVectorBytes>(bias + column + int64_t{v} * kLanes);
      RUNNEL_UNROLL
      for (int r = 0; r < kRows; ++r) sums[r][v] += shift;
    }
    stage.Normalize<T>(sums, column);
    RUNNEL_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      RUNNEL_UNROLL
      for (int r = 0; r < kRows; ++r) {
        const int64_t at = start + r * stride + int64_t{v} * kLanes;
        V value = sums[r][v];
        if (residual != nullptr) value += LoadVector<kVectorBytes>(residual + at);
        StoreVector(c + at, stage.Clamp<T>(value));
      }
    }
  }

  // Stores the first `count` columns of a panel, in ever narrower vectors.
  template <int kBytes = kVectorBytes>
  RUNNEL_LOOP void StorePartial(const T* sums, int rows, int64_t row, int64_t column,
                                int64_t count) const {
    constexpr int64_t kWidth = kBytes / sizeof(T);
    if (count >= kWidth) {
      const OutputStage stage = g_.stage;
      const T *bias = static_cast<const T*>(g_.bias),
              *residual = static_cast<const T*>(g_.residual);
      const auto shift = bias == nullptr ? Vector<T, kBytes>{} : LoadVector<kBytes>(bias + column);
#pragma clang loop unroll(disable)
      for (int64_t r = 0; r < rows; ++r) {
        const int64_t at = (row + r) * g_.c_stride + column;
        auto value =
            stage.Normalized<T>(LoadVector<kBytes>(sums + r * kPanelColumns) + shift, column);
        if (residual != nullptr) value += LoadVector<kBytes>(residual + at);
        StoreVector(static_cast<T*>(g_.c) + at, stage.Clamp<T>(value));
      }
      sums += kWidth, column += kWidth, count -= kWidth;
    }
    if constexpr (kWidth > 1) StorePartial<kBytes / 2>(sums, rows, row, column, count);
  }

  const GemmOperands& g_;
  const GemmBlock& block_;
  Prefetcher upcoming_;
};

template <typename Products>
struct GemmBlockLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const GemmOperands& operands, const GemmBlock& block) {
    // Strips of nearly equal height, since a thin last one would run far below the peak.
    int64_t strips = CeilDiv(block.end_row - block.first_row, kGemmTileRows);
    GemmBlock own = block;
    if (own.upcoming == nullptr) own.upcoming = static_cast<const char*>(operands.b);
    GemmTiles<Products, kVectorBytes> tiles(operands, own, strips);
    for (int64_t row = block.first_row; strips > 0; --strips) {
      const int64_t left = block.end_row - row, height = strips == 1 ? left
                                                         : left > (kGemmTileRows - 1) * strips
                                                             ? kGemmTileRows
                                                             : CeilDiv(left, strips);
      switch (height) {
        case 1:
          tiles.template Strip<1>(row);
          break;
        case 2:
          tiles.template Strip<2>(row);
          break;
        case 3:
          tiles.template Strip<3>(row);
          break;
        case 4:
          tiles.template Strip<4>(row);
          break;
        case 5:
          tiles.template Strip<5>(row);
          break;
        default:
          tiles.template Strip<kGemmTileRows>(row);
      }
      row += height;
    }
  }
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_TILES_H_

#include "kernels/cpu/contraction/gemm_block.h"

#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"
#include "framework/weights/panels.h"
#include "kernels/cpu/contraction/gemm_tiles.h"
#include "kernels/cpu/contraction/widen.h"

namespace runnel {
namespace {

// A and C are of T, and B has elements of Stored, which are widened as they are loaded.
template <typename T, typename Stored = T>
struct PlainProducts {
  using Left = T;
  using Right = Stored;
  using Result = T;

  template <int kBytes, int kRows, int kVectors>
  RUNNEL_LOOP static void Sum(const GemmOperands& g, const T* const (&rows)[kRows], const Stored* b,
                              int64_t column, Prefetcher& upcoming,
                              Vector<T, kBytes> (&sums)[kRows][kVectors]) {
    constexpr int kLanes = kBytes / sizeof(T);
    // NEON holds each element of A in a register. A tall tile has no room for all of those, so
    // there it holds all of its row of B instead.
    constexpr int kHeld = kIsArm && kRows > 3 ? kVectors : 2;
    const int64_t row_stride = g.b_row_stride, panel_stride = g.b_panel_stride;
    const ColumnSteps steps = g.steps;
    for (const int64_t tap : g.taps) {
#pragma clang loop unroll_count(kStepsUnrolled)
      for (int64_t k = tap, end = tap + g.depth; k < end; ++k, b += row_stride) {
        upcoming.Step<kRows, kVectors>();
        RUNNEL_UNROLL
        for (int first = 0; first < kVectors; first += kHeld) {
          Vector<T, kBytes> held[kHeld];
          RUNNEL_UNROLL
          for (int v = 0; v < kHeld; ++v) {
            held[v] = LoadWidened<T, kBytes>(b + PlaceOfVector<kLanes>(first + v, panel_stride),
                                             steps, column + int64_t{first + v} * kLanes);
          }
          RUNNEL_UNROLL
          for (int r = 0; r < kRows; ++r) {
            RUNNEL_UNROLL
            for (int v = 0; v < kHeld; ++v) sums[r][first + v] += rows[r][k] * held[v];
          }
        }
      }
    }
  }
};

}  // namespace

GemmKernel GemmKernel::For(DataType dtype, DataType b_dtype) {
  GemmKernel kernel;
  const auto columns = [&](Isa isa) {
    return kPanelVectors * static_cast<int64_t>(static_cast<size_t>(isa) / ElementSize(dtype));
  };
  VisitType<float, double>(dtype, [&]<typename T>() {
    kernel = {Vectorized<GemmBlockLoop<PlainProducts<T>>>(), columns(ActiveIsa())};
  });
  VisitType<int32_t, int64_t>(dtype, [&]<typename T>() {
    kernel = {Portable<GemmBlockLoop<PlainProducts<T>>>(), columns(Isa::kBaseline)};
  });
  VisitNarrowType(b_dtype, [&]<typename Stored>() {
    kernel.run = Vectorized<GemmBlockLoop<PlainProducts<float, Stored>>>();
  });
  kernel.sum_bytes = static_cast<int64_t>(ElementSize(dtype));
  kernel.b_bytes =
      b_dtype == DataType::kInvalid ? kernel.sum_bytes : static_cast<int64_t>(ElementSize(b_dtype));
  return kernel;
}

}  // namespace runnel

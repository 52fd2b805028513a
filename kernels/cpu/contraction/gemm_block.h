#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_BLOCK_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_BLOCK_H_

#include <cstdint>
#include <span>

#include "framework/tensor/data_type.h"
#include "kernels/cpu/contraction/output_stage.h"
#include "kernels/cpu/contraction/widen.h"

namespace runnel {

// C = A B, followed by an epilogue. Strides and offsets count elements.
//
// A is read where it lies. A row of it is `depth` dense elements at each of the offsets `taps` from
// the row's start, which is how a convolution sees its input. B is in panels of a few columns.
struct GemmOperands {
  static constexpr int64_t kOneTap[] = {0};

  const void* a = nullptr;
  int64_t a_stride = 0;
  const int64_t* row_starts = nullptr;  // In place of `a_stride`, if not null.
  std::span<const int64_t> taps = kOneTap;
  int64_t depth = 0;

  const void* b = nullptr;
  int64_t b_row_stride = 0;
  int64_t b_panel_stride = 0;
  ColumnSteps steps = {};  // For a B of integers that stand for floats.

  void* c = nullptr;
  int64_t c_stride = 0;
  const void* bias = nullptr;
  const void* residual = nullptr;  // Laid out as C is.
  OutputStage stage = {};
};

// A part of C. `first_column` starts a panel.
struct GemmBlock {
  int64_t first_row, end_row, first_column, end_column;
  // The part of B that comes next, which is fetched into the cache in the meantime.
  const char* upcoming = nullptr;
  int64_t upcoming_bytes = 0;
};

inline constexpr int kGemmTileRows = 6;

struct GemmKernel {
  // For float32, float64, int32 or int64. With float32, B may have one of kNarrowWeightTypes.
  static GemmKernel For(DataType dtype, DataType b_dtype = DataType::kInvalid);

  void (*run)(const GemmOperands&, const GemmBlock&) = nullptr;
  int64_t panel_columns = 0;
  int64_t sum_bytes = 4, b_bytes = 4;  // The sizes of an element of C, and of B.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_BLOCK_H_

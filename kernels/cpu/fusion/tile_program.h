#ifndef RUNNEL_KERNELS_CPU_FUSION_TILE_PROGRAM_H_
#define RUNNEL_KERNELS_CPU_FUSION_TILE_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/cpu/cast_kernel.h"
#include "kernels/cpu/simd/binary_loops.h"
#include "kernels/cpu/simd/reduce_loops.h"
#include "kernels/cpu/simd/unary_loops.h"
#include "kernels/fusion/grid.h"

namespace runnel::fusion {

// Evaluates a float32 expression for a few rows of one matrix at a time, so that what lies between
// its ops stays in the cache. It runs the loops that the ops' own kernels run.
class TileProgram {
 public:
  // Where a tile is, and what its evaluation may use.
  struct Place {
    std::span<const Tensor* const> inputs;
    // A coordinate for each axis of the grid, or for its first ones. Those along the rows and
    // columns are 0.
    std::span<const int64_t> matrix;
    char* scratch;  // It is aligned, and has `scratch_bytes()`.
  };

  // Nothing if the expression does not fit the grid. A tile will have at most `most_rows` rows.
  static std::optional<TileProgram> Compile(const Expression& expression, const Grid& grid,
                                            int64_t most_rows);

  int64_t scratch_bytes() const { return scratch_bytes_; }
  double nanoseconds_per_row() const { return nanoseconds_per_row_; }

  // Returns rows with neighbouring elements, which last until the scratch is used again.
  RowOperand Run(const Place& place, int64_t first_row, int64_t rows) const;
  // How many of those rows come before the end of a part of a join. Run copies a tile that spans
  // one.
  int64_t RowsInOnePart(const Place& place, int64_t first_row, int64_t rows) const;
  // Writes dense rows to `out`. If the expression has scores, `out` must hold those at first.
  void RunInto(const Place& place, int64_t first_row, int64_t rows, float* out) const;

 private:
  class Compiler;

  enum class Opcode : uint8_t {
    kView,
    kGather,
    kPosition,
    kJoin,
    kScores,
    kUnary,
    kBinary,
    kCast,
    kSelect,
    kReduce,
    kSoftmax,
    kRepeat
  };

  struct Access {
    int64_t PositionOf(const Place& place, int64_t row) const;
    const char* Elements(const Place& place) const;

    int input = -1;
    Tensor constant = {};
    int64_t offset = 0, row_stride = 0, column_stride = 0;
    Ints strides = {};
  };

  // A value that is the same in each row, or in each column, is computed only once.
  struct Instruction {
    Opcode opcode;
    DataType dtype;
    std::vector<int> operands = {};
    bool varies_by_row = false, varies_by_column = false;
    std::vector<Access> accesses = {};
    Ints ends = {};
    UnaryLoop unary = {};
    BinaryLoop binary = {};
    ReduceLoops reduce = {};
    SoftmaxLoop softmax = nullptr;
    CastLoop cast = nullptr;
    float divisor = 1;
    int64_t buffer = 0;  // An offset in the scratch, or kOutput.
  };

  static constexpr int64_t kOutput = -1;

  RowOperand Evaluate(const Place& place, int64_t first_row, int64_t rows, float* out) const;
  RowOperand Execute(const Instruction& it, const RowOperand* results, const Place& place,
                     int64_t first_row, int64_t rows, char* out) const;
  static RowOperand Join(const Instruction& it, const Place& place, int64_t first_row, int64_t rows,
                         int64_t columns, char* out);

  std::vector<Instruction> instructions_;
  int64_t columns_ = 0, scratch_bytes_ = 0, spare_buffer_ = 0;
  double nanoseconds_per_row_ = 0;
};

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_CPU_FUSION_TILE_PROGRAM_H_

#ifndef RUNNEL_KERNELS_GPU_TILE_EVALUATOR_H_
#define RUNNEL_KERNELS_GPU_TILE_EVALUATOR_H_

#include <span>

#include "absl/container/flat_hash_map.h"
#include "kernels/fusion/grid.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// Queues the evaluation of a traced expression for some rows of one of its matrices, with the
// functors that its ops' own kernels launch. UNIMPLEMENTED is for an expression that it cannot
// evaluate.
class TileEvaluator {
 public:
  struct Tile {
    // A coordinate for each of the grid's first axes. That along the rows is 0.
    std::span<const int64_t> matrix;
    int64_t first_row, rows;
    // If the expression is made from scores: their part of it, and their values for these rows.
    const fusion::Expression* source_of_scores = nullptr;
    Tensor scores = {};
  };

  // The inputs are in device memory.
  TileEvaluator(const fusion::Grid& grid, Tile tile, std::span<const Tensor> inputs,
                GpuStream& stream);

  // The result is a dense matrix.
  absl::StatusOr<Tensor> EvaluateWhole(const fusion::Expression& expression);

 private:
  // Where a leaf's elements lie in this tile.
  struct Access {
    int64_t offset, row_stride, column_stride;
  };

  // These return a matrix with one row if all rows are the same, and likewise for columns.
  absl::StatusOr<Tensor> Evaluate(const fusion::Expression& expression);
  absl::StatusOr<Tensor> Compute(const fusion::Expression& expression);
  absl::StatusOr<Tensor> Load(const fusion::Expression& load);
  absl::StatusOr<Tensor> Positions(const fusion::Expression& position);
  absl::StatusOr<Tensor> Join(const fusion::Expression& join);
  absl::StatusOr<Tensor> OverRows(const fusion::Expression& expression);

  absl::StatusOr<Access> AccessOf(const fusion::Expression& leaf) const;
  // Copies the load's elements to the rows of `to` from `begin` up to `end`.
  absl::Status CopyRows(const fusion::Expression& load, int64_t begin, int64_t end, Tensor& to);

  const fusion::Grid& grid_;
  const Tile tile_;
  const int64_t columns_;
  const std::span<const Tensor> inputs_;
  GpuStream& stream_;
  absl::flat_hash_map<const fusion::Expression*, Tensor> values_;
};

// Returns the tensor itself if it is on the device already.
absl::StatusOr<Tensor> OnDevice(const Tensor& tensor, GpuStream& stream);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_TILE_EVALUATOR_H_

#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/cpu/fusion/fused_plan.h"
#include "kernels/cpu/fusion/tile_program.h"
#include "kernels/fusion/grid.h"

namespace runnel::fusion {
namespace {

class Normalization final : public FusedPlan {
 public:
  Normalization(TileProgram program, Grid grid, int64_t tile_rows)
      : program_(std::move(program)), grid_(std::move(grid)), tile_rows_(tile_rows) {}

  absl::Status Run(std::span<const Tensor* const> inputs, Tensor& output, Workers& workers,
                   BufferPool& buffers) const override {
    constexpr int64_t kTilesPerTask = 8;
    Scratch scratch(buffers);
    RETURN_IF_ERROR(scratch.Allocate(DataType::kUint8, {workers.size(), program_.scratch_bytes()}));
    const int64_t columns = grid_.axes.back(), height = grid_.axes[grid_.row_axis],
                  rows = output.size() / columns, task_rows = kTilesPerTask * tile_rows_;
    const std::span<const int64_t> outer(grid_.axes.data(), grid_.row_axis);
    const auto run_task = [&](int64_t task, int worker) {
      const int64_t end = std::min(rows, (task + 1) * task_rows);
      for (int64_t row = task * task_rows, count = 0; row < end; row += count) {
        count = std::min({tile_rows_, end - row, height - row % height});
        const Ints matrix = CoordinatesOf(row / height, outer, -1);
        program_.RunInto(
            {inputs, matrix, scratch->data<char>() + worker * program_.scratch_bytes()},
            row % height, count, output.data<float>() + row * columns);
      }
    };
    ParallelTasks(workers, CeilDiv(rows, task_rows),
                  static_cast<double>(rows) * program_.nanoseconds_per_row(), run_task);
    return absl::OkStatus();
  }

 private:
  const TileProgram program_;
  const Grid grid_;
  const int64_t tile_rows_;
};

}  // namespace

std::unique_ptr<FusedPlan> PlanNormalization(const Expression& result, int64_t size) {
  // A few tiles of this size fit in the first cache.
  constexpr int64_t kTileElements = 1536;
  // A longer row outgrows the caches, and is better shared among the threads op by op.
  constexpr int64_t kLongestRow = 1 << 15;
  const Expression* reduction = FindPart(result, Expression::Kind::kReduction);
  if (reduction == nullptr || reduction->length > kLongestRow ||
      reduction->rows * reduction->length != size ||
      FindPart(result, Expression::Kind::kScores) != nullptr)
    return nullptr;
  std::vector<Layout> layouts;
  if (!CollectOuterLayouts(result, {reduction->length}, layouts)) return nullptr;
  std::optional<Ints> axes = CommonAxes(layouts);
  if (!axes.has_value()) return nullptr;
  if (axes->empty()) axes->push_back(1);
  const int row_axis = static_cast<int>(axes->size()) - 1;
  axes->push_back(reduction->length);
  const Grid grid = {*axes, row_axis, row_axis + 1};
  const int64_t tile_rows =
      std::clamp<int64_t>(kTileElements / reduction->length, 1, (*axes)[row_axis]);
  std::optional<TileProgram> program = TileProgram::Compile(result, grid, tile_rows);
  if (!program.has_value()) return nullptr;
  return std::make_unique<Normalization>(*std::move(program), grid, tile_rows);
}

}  // namespace runnel::fusion

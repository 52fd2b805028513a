#include "compiler/schedule/tile_matmuls.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/ir/elements.h"
#include "compiler/schedule/nest.h"
#include "compiler/schedule/pack_weights.h"
#include "framework/base/errors.h"
#include "framework/weights/panels.h"

namespace runnel::schedule {
namespace {

// The tile's width is a multiple of `grain` vectors. If `must_divide`, it divides `columns`, which
// must be a multiple of those too.
Tile ChooseTile(int64_t rows, int64_t columns, int64_t grain, bool must_divide, DataType dtype,
                const Target& target) {
  const bool has_many = target.vector_registers > 16;
  const int64_t sums = has_many ? 24 : 12, lanes = target.lanes(dtype),
                vectors = CeilDiv(columns, lanes);
  int64_t width = std::min<int64_t>({vectors, sums / std::min<int64_t>(rows, has_many ? 8 : 4), 8});
  if (vectors % width != 0 && width > 2 && vectors % (width - 1) == 0) --width;
  // A narrow tile is rounded up only where the registers then still hold the sums of six rows.
  width = has_many && width < 4 ? RoundUp(width, grain) : std::max(width / grain * grain, grain);
  while (must_divide && width > grain && vectors % width != 0) width -= grain;
  const int64_t most = std::min<int64_t>(sums / width, 12);
  int64_t height = CeilDiv(rows, CeilDiv(rows, most));
  for (int64_t even = std::min(most, rows); 3 * even >= 2 * most; --even) {
    if (rows % even != 0) continue;
    height = even;
    break;
  }
  return {static_cast<int>(height), static_cast<int>(width * lanes)};
}

bool IsRectified(const Expr& value) {
  if (value.opcode != Opcode::kMax && value.opcode != Opcode::kMin) return false;
  const Expr& bound = *value.operands[1];
  return value.opcode == Opcode::kMin
             ? IsRectified(*value.operands[0])
             : bound.opcode == Opcode::kConstant && ir::RealAt(bound.literal, 0) == 0;
}

// Zeros may be skipped only if all the weights are finite, since zero times infinity or NaN is NaN.
bool AreFinite(const Tensor& weights) {
  return weights.dtype() == DataType::kFloat32 &&
         std::ranges::all_of(weights.flat<float>(),
                             [](float weight) { return std::isfinite(weight); });
}

bool HasLargeWeights(const Program& program) {
  // Below this size, a second copy of the weights is a small part of the memory that compiling
  // costs.
  constexpr size_t kLeastBytes = size_t{8} << 20;
  size_t bytes = 0;
  for (const Buffer& buffer : program.buffers) bytes += buffer.constant_bytes();
  return bytes >= kLeastBytes;
}

class Tiler {
 public:
  Tiler(Program& program, const Target& target)
      : program_(program),
        target_(target),
        shares_panels_(HasLargeWeights(program)),
        packer_(program) {}

  absl::Status Run(Statements& block, const Statement* parent) {
    for (Statement& statement : block) {
      for (Statements& inner : statement.blocks) RETURN_IF_ERROR(Run(inner, &statement));
      if (HasMatMul(statement.nest))
        RETURN_IF_ERROR(TileNest(
            statement.nest,
            parent != nullptr && parent->kind == Statement::Kind::kParallel ? parent : nullptr));
      for (const Store& store : statement.nest.stores) {
        if (IsRectified(*store.value)) rectified_.insert(store.place->buffer);
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status TileNest(Nest& nest, const Statement* tasks) {
    Dims dims = nest.dims;
    if (tasks != nullptr)
      dims[tasks->axis] = ir::ExactQuotient(dims[tasks->axis], tasks->rows).value() * tasks->chunk;
    const Expr& matmul = *AnchorOf(nest);
    const bool can_pack = packer_.CanPack(nest), shares = can_pack && shares_panels_;
    nest.tile = ChooseTile(program_.Typical(dims.end()[-2]), program_.Typical(dims.back()),
                           shares ? kPanelVectors : 1, tasks != nullptr && tasks->axis == 1,
                           matmul.dtype, target_);

    if (!can_pack) return absl::OkStatus();
    nest.tile.panel_columns =
        shares
            ? kPanelVectors * target_.lanes(matmul.dtype)
            : static_cast<int>(std::min<int64_t>(nest.tile.columns, nest.dims.back().constant()));
    ASSIGN_OR_RETURN(const ExprRef packed, packer_.Pack(nest, nest.tile.panel_columns));
    const Expr& left = *matmul.operands[0];
    nest.tile.skips_zeros = nest.dims.end()[-2] == 1 &&
                            nest.tile.columns >= 4 * target_.lanes(matmul.dtype) &&
                            left.layout.strides.back() == 1 && rectified_.contains(left.buffer) &&
                            AreFinite(program_.buffers[packed->buffer].literal);
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      if (expr.opcode == Opcode::kDot) expr.operands[1] = packed;
      return Share(std::move(expr));
    });
    return absl::OkStatus();
  }

  Program& program_;
  const Target& target_;
  const bool shares_panels_;
  WeightPacker packer_;
  std::set<int> rectified_;  // Buffers that a ReLU has written.
};

}  // namespace

absl::Status TileMatMuls(Program& program, const Target& target) {
  return Tiler(program, target).Run(program.body, nullptr);
}

}  // namespace runnel::schedule

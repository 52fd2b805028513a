#include "compiler/schedule/tile_products.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/ir/elements.h"
#include "compiler/schedule/nest.h"
#include "framework/errors.h"

namespace runnel::schedule {
namespace {

// If `must_divide`, the tile's width divides `columns`.
Tile ChooseTile(int64_t rows, int64_t columns, bool must_divide, DataType dtype,
                const Target& target) {
  const bool has_many = target.vector_registers > 16;
  const int64_t sums = has_many ? 24 : 12, lanes = target.lanes(dtype),
                vectors = CeilDiv(columns, lanes);
  int64_t width = std::min<int64_t>({vectors, sums / std::min<int64_t>(rows, has_many ? 8 : 4), 8});
  if (vectors % width != 0 && width > 2 && vectors % (width - 1) == 0) --width;
  while (must_divide && vectors % width != 0) --width;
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

// Zero times any other weight would be NaN.
bool AreFinite(const Tensor& weights) {
  return weights.dtype() == DataType::kFloat32 &&
         std::ranges::all_of(weights.flat<float>(),
                             [](float weight) { return std::isfinite(weight); });
}

class Tiler {
 public:
  Tiler(Program& program, const Target& target) : program_(program), target_(target) {}

  absl::Status Run(Statements& block, const Statement* parent) {
    for (Statement& statement : block) {
      for (Statements& inner : statement.blocks) RETURN_IF_ERROR(Run(inner, &statement));
      if (HasProduct(statement.nest))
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
      dims[tasks->axis] = *ir::ExactQuotient(dims[tasks->axis], tasks->rows) * tasks->chunk;
    const Expr& product = *AnchorOf(nest);
    nest.tile = ChooseTile(program_.Typical(dims.end()[-2]), program_.Typical(dims.back()),
                           tasks != nullptr && tasks->axis == 1, product.dtype, target_);

    const ExprRef right = product.operands[1];
    const Dim columns = nest.dims.back(), depth = product.axes[0];
    const Dims& strides = right->layout.strides;
    const bool is_one_matrix = std::all_of(strides.begin(), strides.end() - 2,
                                           [](const Dim& stride) { return stride == 0; });
    if (program_.buffers[right->buffer].kind != Buffer::Kind::kConstant || !right->scales.empty() ||
        !is_one_matrix ||
        !ir::AreConstant(ir::Join({columns, depth, right->layout.offset}, strides)))
      return absl::OkStatus();
    Expr packed = *right;
    ASSIGN_OR_RETURN(packed.buffer,
                     Pack(*right, depth.constant(), columns.constant(), nest.tile.columns));
    packed.layout = {
        0, ir::Join(Dims(strides.size() - 2, 0),
                    Dims{depth, std::min<int64_t>(nest.tile.columns, columns.constant())})};
    const Expr& left = *product.operands[0];
    nest.tile.skips_zeros = nest.dims.end()[-2] == 1 &&
                            nest.tile.columns >= 4 * target_.lanes(product.dtype) &&
                            left.layout.strides.back() == 1 && rectified_.contains(left.buffer) &&
                            AreFinite(program_.buffers[packed.buffer].literal);
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      if (expr.opcode == Opcode::kDot) expr.operands[1] = Share(packed);
      return Share(std::move(expr));
    });
    return absl::OkStatus();
  }

  absl::StatusOr<int> Pack(const Expr& view, int64_t depth, int64_t columns, int64_t panel) {
    panel = std::min(panel, columns);
    const int64_t offset = view.layout.offset.constant(),
                  across = view.layout.strides.end()[-2].constant(),
                  down = view.layout.strides.back().constant();
    const auto [entry, is_new] =
        packed_.try_emplace({view.buffer, offset, across, down, depth, columns, panel});
    if (!is_new) return entry->second;
    const Tensor& from = program_.buffers[view.buffer].literal;
    ASSIGN_OR_RETURN(Tensor to, Tensor::Allocate(from.dtype(), {RoundUp(columns, panel) * depth}));
    Clear(to);
    VisitType<float, double, int32_t, int64_t>(from.dtype(), [&]<typename T>() {
      for (int64_t first = 0; first < columns; first += panel) {
        for (int64_t k = 0; k < depth; ++k) {
          for (int64_t j = 0; j < std::min(panel, columns - first); ++j)
            to.data<T>()[first * depth + k * panel + j] =
                from.data<T>()[offset + k * down + (first + j) * across];
        }
      }
    });
    return entry->second = program_.AddBuffer({Buffer::Kind::kConstant, to.dtype(), to.size(), to});
  }

  Program& program_;
  const Target& target_;
  std::map<std::array<int64_t, 7>, int> packed_;
  std::set<int> rectified_;  // Buffers that a ReLU has written.
};

}  // namespace

absl::Status TileProducts(Program& program, const Target& target) {
  return Tiler(program, target).Run(program.body, nullptr);
}

}  // namespace runnel::schedule

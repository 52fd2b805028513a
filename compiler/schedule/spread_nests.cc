#include "compiler/schedule/spread_nests.h"

#include <algorithm>
#include <bit>

#include "compiler/schedule/nest.h"
#include "compiler/schedule/pack_weights.h"
#include "framework/errors.h"

namespace runnel::schedule {
namespace {

class Spreader {
 public:
  Spreader(GridProgram& grid, const GridTarget& target)
      : grid_(grid), program_(grid.program), target_(target), packer_(program_) {
    ForEachBlock(program_.body, [&](Statements& block) {
      for (Statement& statement : block) {
        if (statement.kind == Statement::Kind::kNest) nests_.push_back(&statement);
      }
    });
  }

  absl::Status Run() {
    int64_t most_work = 0;
    for (const Statement* statement : nests_)
      most_work = std::max(most_work, WorkOf(statement->nest));
    grid_.threads = target_.threads;
    grid_.blocks = most_work <= target_.block_work
                       ? 1
                       : static_cast<int>(
                             std::min<int64_t>(4 * most_work / target_.block_work, target_.blocks));
    ChooseSpaces();
    while (Widen()) {
    }
    for (Statement* statement : nests_) {
      ChooseTeam(*statement);
      if (HasProduct(statement->nest)) RETURN_IF_ERROR(ExpandProduct(*statement));
    }
    grid_.homes.resize(program_.buffers.size(), {Space::kConstants});
    return absl::OkStatus();
  }

 private:
  int64_t WorkOf(const Nest& nest) const {
    int64_t work = 0;
    ForEachExpr(nest, [&](const Expr& expr, const Dims& dims) {
      const int64_t cost = ir::IsTranscendental(expr.opcode)  ? 20
                           : expr.opcode == Opcode::kConstant ? 0
                                                              : 1;
      work = AddDims(work,
                     MultiplyDims(cost, program_.Typical(ir::Product(ir::Join(dims, expr.axes)))));
    });
    return AddDims(work, program_.Typical(ir::Product(nest.dims)));
  }

  Space& SpaceOf(const Store& store) { return grid_.homes[store.place->buffer].space; }

  void ChooseSpaces() {
    std::vector<int> temporaries;
    for (const Buffer& buffer : program_.buffers) {
      using enum Buffer::Kind;
      const bool is_scalar = buffer.size == 1;
      grid_.homes.push_back({buffer.kind == kConstant   ? Space::kConstants
                             : buffer.kind == kArgument ? Space::kInputs
                             : buffer.kind == kResult   ? Space::kOutputs
                             : is_scalar                ? Space::kPrivate
                                                        : Space::kArena});
    }
    for (const Statement* statement : nests_) {
      const Nest& nest = statement->nest;
      const bool is_scalar =
          ir::Product(nest.dims) == 1 && AnchorOf(nest) == nullptr && nest.stores.size() == 1;
      for (const Store& store : nest.stores) {
        if (SpaceOf(store) == Space::kPrivate && !is_scalar) SpaceOf(store) = Space::kArena;
        if (SpaceOf(store) == Space::kArena &&
            program_.buffers[store.place->buffer].size.is_constant())
          temporaries.push_back(store.place->buffer);
      }
    }
    const auto bytes_of = [&](int index) {
      const Buffer& buffer = program_.buffers[index];
      return buffer.size.constant() * static_cast<int64_t>(ElementSize(buffer.dtype));
    };
    std::ranges::stable_sort(temporaries, {}, bytes_of);
    int64_t left = target_.shared_bytes;
    for (const int index : temporaries) {
      Space& space = grid_.homes[index].space;
      if (space != Space::kShared && (left -= bytes_of(index)) >= 0) space = Space::kShared;
    }
  }

  // What the grid writes is global, and what is global only the grid writes. Returns whether a
  // buffer has moved.
  bool Widen() {
    bool has_moved = false;
    for (Statement* statement : nests_) {
      const std::vector<Store>& stores = statement->nest.stores;
      const auto is_global = [&](const Store& store) { return SpaceOf(store) < Space::kShared; };
      const bool is_wide = grid_.blocks > 1 && (WorkOf(statement->nest) > target_.block_work ||
                                                std::ranges::any_of(stores, is_global));
      statement->reach = SpaceOf(stores[0]) == Space::kPrivate ? Reach::kThread
                         : is_wide                             ? Reach::kGrid
                                                               : Reach::kBlock;
      for (const Store& store : stores) {
        if (statement->reach != Reach::kGrid || is_global(store)) continue;
        SpaceOf(store) = Space::kArena;
        has_moved = true;
      }
    }
    return has_moved;
  }

  void ChooseTeam(Statement& statement) const {
    const Expr* anchor = AnchorOf(statement.nest);
    if (anchor == nullptr) return;
    const int64_t blocks = statement.reach == Reach::kGrid ? grid_.blocks : 1,
                  points = program_.Typical(ir::Product(statement.nest.dims)),
                  length = program_.Typical(ir::Product(anchor->axes));
    if (points <= blocks && length >= 2 * int64_t{grid_.threads}) {
      statement.team = grid_.threads;
      return;
    }
    // Alone, a thread would take one element from each piece of memory that it fetches.
    const auto is_along_rows = [&](const Access& access) {
      return access.dims.size() > statement.nest.dims.size() &&
             access.view->layout.strides.back() == 1;
    };
    const bool shares_rows = anchor->opcode == Opcode::kReduce &&
                             std::ranges::any_of(AccessesOf(statement.nest), is_along_rows);
    const int64_t wanted =
        std::max(blocks * grid_.threads / points, shares_rows ? kLeastRowTeam : 1);
    statement.team = static_cast<int>(
        std::bit_floor<uint64_t>(std::clamp<int64_t>(std::min(wanted, length / 4), 1, kWarpSize)));
  }

  // Fixed weights are laid out so that the threads of a warp read neighbours.
  absl::Status ExpandProduct(Statement& statement) {
    Nest& nest = statement.nest;
    ExprRef right = AnchorOf(nest)->operands[1];
    if (packer_.CanPack(nest)) {
      ASSIGN_OR_RETURN(
          right,
          packer_.Pack(nest, statement.team >= kLeastRowTeam ? 1 : nest.dims.back().constant()));
      if (statement.team < kLeastRowTeam) {
        Expr rows = *right;
        rows.layout.strides.end()[-2] = 1;
        right = Share(rows);
      }
    }
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      if (expr.opcode != Opcode::kDot) return Share(std::move(expr));
      return Share({.opcode = Opcode::kReduce,
                    .dtype = expr.dtype,
                    .operands = {Share({Opcode::kMul, expr.dtype, {expr.operands[0], right}})},
                    .axes = expr.axes});
    });
    return absl::OkStatus();
  }

  static constexpr int64_t kLeastRowTeam = 8;

  GridProgram& grid_;
  Program& program_;
  const GridTarget& target_;
  WeightPacker packer_;
  std::vector<Statement*> nests_;
};

}  // namespace

absl::Status SpreadNests(GridProgram& grid, const GridTarget& target) {
  return Spreader(grid, target).Run();
}

}  // namespace runnel::schedule

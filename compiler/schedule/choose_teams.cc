#include "compiler/schedule/choose_teams.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"
#include "framework/base/errors.h"

namespace runnel::schedule {
namespace {

// Eight floats fill the least piece of memory that a GPU fetches.
constexpr int64_t kLeastNeighbours = 8;
constexpr int64_t kLeastTermsEach = 4;
constexpr int kMostReductionsThatKeepValues = 16;

int FloorPowerOfTwo(int64_t x) {
  return static_cast<int>(std::bit_floor<uint64_t>(std::clamp<int64_t>(x, 1, 1 << 30)));
}

// Whether neighbouring points read neighbouring elements, as the columns of a matmul do, rather
// than the neighbouring terms of one point.
bool PointsAreNeighbours(const Nest& nest) {
  if (nest.dims.empty()) return false;
  int votes = 0;
  for (const Expr* term : TermsOf(nest)) {
    const Dims& strides = term->layout.strides;
    const Dim& across = strides[nest.dims.size() - 1];
    if (across != 0) votes += across == 1 ? 1 : strides.back() == 1 ? -1 : 0;
  }
  return votes > 0;
}

// Makes each point do the work of `count` neighbouring points along `axis`.
void Unroll(Nest& nest, size_t axis, int64_t count) {
  std::vector<Store> stores;
  for (int64_t i = 0; i < count; ++i) {
    Nest copy = nest;
    RewriteExprs(copy, [&](Expr expr, bool /*is_place*/) {
      if (axis < expr.layout.strides.size()) {
        expr.layout.offset += expr.layout.strides[axis] * i;
        expr.layout.strides[axis] *= count;
      }
      return Share(std::move(expr));
    });
    stores.insert(stores.end(), copy.stores.begin(), copy.stores.end());
  }
  nest.stores = std::move(stores);
  nest.dims[axis] = nest.dims[axis].constant() / count;
}

class TeamChooser {
 public:
  TeamChooser(const Program& program, const GridKernel& kernel)
      : program_(program), kernel_(kernel) {}

  void Choose(Statement& statement, bool may_keep_weights) {
    if (statement.kind == Statement::Kind::kParallel) return ChooseInGroup(statement);
    Nest& nest = statement.nest;
    if (AnchorOf(nest) == nullptr) return;
    Team& team = statement.team;
    team.is_strided = PointsAreNeighbours(nest);
    const int64_t threads =
        int64_t{kernel_.threads} * (statement.reach == Reach::kGrid ? kernel_.blocks : 1);
    team.size = SizeFor(nest, team.is_strided, threads);
    if (Collides(nest) || (may_keep_weights && KeepWeights(nest, threads, team))) return;
    if (team.is_strided) TileRows(nest, threads);
    team.size = SizeFor(nest, team.is_strided, threads);
  }

 private:
  // Each task has a whole block for its share of the points.
  void ChooseInGroup(Statement& group) const {
    const int64_t threads = MultiplyDims(kernel_.threads, TasksOf(group, program_));
    for (Statement& member : group.blocks[0]) {
      if (AnchorOf(member.nest) == nullptr) continue;
      member.team.is_strided = PointsAreNeighbours(member.nest);
      member.team.size = SizeFor(member.nest, member.team.is_strided, threads);
    }
  }

  int64_t LengthOf(const Nest& nest) const {
    return program_.Typical(ir::Product(AnchorOf(nest)->axes));
  }

  int64_t LargestTeam(const Nest& nest, bool is_strided) const {
    return std::min<int64_t>(LengthOf(nest) / kLeastTermsEach,
                             kernel_.threads / (is_strided ? kLeastNeighbours : 1));
  }

  int SizeFor(const Nest& nest, bool is_strided, int64_t threads) const {
    const int64_t wanted = std::max(threads / program_.Typical(ir::Product(nest.dims)),
                                    is_strided ? 1 : kLeastNeighbours);
    return FloorPowerOfTwo(std::min(wanted, LargestTeam(nest, is_strided)));
  }

  // A thread can keep its weights in registers if all the points that it gets need the same ones.
  bool KeepWeights(const Nest& nest, int64_t threads, Team& team) {
    const std::vector<const Expr*> weights = WeightsOf(nest, program_);
    uint64_t axes = 0;
    int64_t words = 0;
    for (const Expr* view : weights) {
      axes |= AxesOf(*view);
      words += CeilDiv(static_cast<int64_t>(ElementSize(view->dtype)), sizeof(int32_t));
    }
    const size_t first_axis = std::min<size_t>(std::countr_zero(axes), nest.dims.size());
    const Dim columns = ir::Product(ir::Part(nest.dims, first_axis));
    if (weights.empty() || !columns.is_constant() || !ir::AreConstant(AnchorOf(nest)->axes))
      return false;
    const int64_t largest = std::max<int64_t>(LargestTeam(nest, team.is_strided), team.size);
    for (int size = team.size; size <= largest && size * columns.constant() <= threads; size *= 2) {
      const int64_t needed = words * CeilDiv(LengthOf(nest), size);
      if (needed > free_words_) continue;
      free_words_ -= needed;
      team.size = size;
      team.resident_columns = columns.constant();
      return true;
    }
    return false;
  }

  // A thread that sums several rows reads each element of the right factor once for all of them.
  void TileRows(Nest& nest, int64_t threads) const {
    if (nest.dims.size() < 2 || !nest.dims.end()[-2].is_constant()) return;
    const size_t axis = nest.dims.size() - 2;
    const auto is_shared_by_rows = [&](const Expr* term) {
      return (AxesOf(*term) >> axis & 3) == 2;
    };
    if (std::ranges::none_of(TermsOf(nest), is_shared_by_rows)) return;
    const int64_t most_threads = MultiplyDims(program_.Typical(ir::Product(nest.dims)),
                                              std::max<int64_t>(LargestTeam(nest, true) / 4, 1));
    for (auto rows = static_cast<int64_t>(kMostPartialBytes / PartialBytesOf(nest)); rows > 1;
         --rows) {
      if (nest.dims[axis].constant() % rows == 0 && most_threads / rows >= threads / 2)
        return Unroll(nest, axis, rows);
    }
  }

  const Program& program_;
  const GridKernel& kernel_;
  int64_t free_words_ = kMostResidentWords;
};

// Sums that meet in any order differ in their last bits, which the blocks' copies of a buffer must
// not. Without atomics, one thread makes all the stores that may collide, in order.
absl::Status ChooseAtomics(Statement& statement, const GridKernel& kernel, const Program& program,
                           const GridTarget& target) {
  constexpr int64_t kLongestOrderedSum = 1024;
  const Nest& nest = statement.nest;
  if (nest.stores[0].combiner != Opcode::kAdd || !Collides(nest)) return absl::OkStatus();
  const bool may_reorder =
      target.may_reorder_sums || !ir::kRealArithmeticTypes.contains(nest.stores[0].value->dtype);
  statement.team.adds_atomically =
      may_reorder && (statement.reach == Reach::kGrid || kernel.blocks == 1);
  if (!may_reorder && program.Typical(ir::Product(nest.dims)) > kLongestOrderedSum)
    return Unimplemented("on the GPU, a long scatter that sums in order is the executor's");
  return absl::OkStatus();
}

// A kernel that is one row group has blocks of the size that a task can keep busy.
void SizeGridForGroup(Statement& group, const Program& program, const GridTarget& target,
                      GridKernel& launch) {
  constexpr int kBlocksOfFullSizeEach = 4;
  const int64_t tasks = TasksOf(group, program);
  const int64_t wanted = MostElements(group.blocks[0], program) / tasks / kLeastTermsEach;
  group.reach = Reach::kGrid;
  launch.threads = std::clamp(2 * FloorPowerOfTwo(wanted - 1), kWarpSize, target.threads);
  launch.blocks = static_cast<int>(
      std::min(tasks, kBlocksOfFullSizeEach * target.all_threads() / launch.threads));
}

}  // namespace

absl::Status ChooseTeams(Statement& kernel, const GridTarget& target, GridProgram& grid) {
  // Small blocks spread more evenly, and this many of them fill a processor.
  constexpr int kSmallBlocksEach = 8;
  const Program& program = grid.program;
  GridKernel& launch = grid.kernels[kernel.site];
  Statements& body = kernel.blocks[0];
  const bool is_one_group = body.size() == 1 && body[0].kind == Statement::Kind::kParallel;
  const bool is_one_large_nest =
      body.size() == 1 && WorkOf(body[0].nest, program) > target.block_work;
  if (is_one_group) SizeGridForGroup(body[0], program, target, launch);
  if (is_one_large_nest) {
    body[0].reach = Reach::kGrid;
    launch.threads = std::max(target.threads / 2, kWarpSize);
    launch.blocks = target.blocks * kSmallBlocksEach / 2;
  }
  std::vector<std::pair<Statement*, bool>> units;
  ForEachUnit(body,
              [&](Statement& unit, bool is_in_loop) { units.emplace_back(&unit, is_in_loop); });
  // The largest nests have first claim on the registers.
  std::ranges::stable_sort(units, std::greater(),
                           [&](const auto& entry) { return WorkOf(*entry.first, program); });
  int reductions = 0;
  ForEachStatement(body, [&](const Statement& statement) {
    reductions += AnchorOf(statement.nest) != nullptr ? 1 : 0;
  });
  launch.is_long = reductions > kMostReductionsThatKeepValues;
  TeamChooser chooser(program, launch);
  for (const auto& [unit, is_in_loop] : units) {
    chooser.Choose(*unit, /*may_keep_weights=*/is_in_loop && !launch.is_long);
    if (unit->kind == Statement::Kind::kNest)
      RETURN_IF_ERROR(ChooseAtomics(*unit, launch, program, target));
  }
  ForEachStatement(body, [&](const Statement& statement) {
    if (statement.team.size > 1)
      launch.partial_bytes =
          std::max(launch.partial_bytes,
                   static_cast<int64_t>(PartialBytesOf(statement.nest)) * launch.threads);
  });
  if (is_one_large_nest) {
    const int64_t points = program.Typical(ir::Product(body[0].nest.dims));
    launch.blocks =
        static_cast<int>(std::min<int64_t>(CeilDiv(points, launch.threads / body[0].team.size),
                                           int64_t{target.blocks} * kSmallBlocksEach));
  }
  return absl::OkStatus();
}

}  // namespace runnel::schedule

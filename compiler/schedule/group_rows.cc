#include "compiler/schedule/group_rows.h"

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"
#include "compiler/schedule/row_groups.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

// A search looks at no more statements than this, which keeps the pass linear.
constexpr size_t kWindow = 32;

bool MustFollow(const Footprint& later, std::span<const Footprint> earlier) {
  return std::ranges::any_of(earlier, [&](const Footprint& other) {
    return later.ConflictsWith(other) || (later.is_indexed && other.may_stop);
  });
}

// A way to make a group of some of a block's next statements.
struct Candidate {
  enum class Role : uint8_t { kBefore, kMember, kAfter };

  Dim rows = 1;
  std::vector<Role> roles = {};  // Of each statement up to the last member.
  Statements members = {};
  int64_t work = 0;
};

class RowGrouper {
 public:
  RowGrouper(Program& program, const GridTarget& target)
      : program_(program), target_(target), scratch_(program) {}

  void Run(Statements& block) {
    Statements done;
    for (std::span<Statement> rest = block; !rest.empty();) {
      Candidate best = FindBest(rest.first(std::min(rest.size(), kWindow)));
      if (best.members.empty()) {
        done.push_back(std::move(rest.front()));
        rest = rest.subspan(1);
        continue;
      }
      // What must follow the group takes the place of its last statements, and may start another.
      Statements after;
      for (size_t i = 0; i < best.roles.size(); ++i) {
        if (best.roles[i] != Candidate::Role::kMember)
          (best.roles[i] == Candidate::Role::kBefore ? done : after).push_back(std::move(rest[i]));
      }
      rest = rest.subspan(best.roles.size() - after.size());
      std::ranges::move(after, rest.begin());
      done.push_back(MakeGroup(std::move(best)));
    }
    block = std::move(done);
  }

 private:
  // The rows are the first axes of one of the next reductions.
  Candidate FindBest(std::span<const Statement> statements) const {
    constexpr size_t kMostTries = 6;
    Candidate best;
    Dims tried;
    for (const Statement& statement : statements) {
      if (ReductionsOf(statement.nest).empty()) continue;
      const Dims& dims = statement.nest.dims;
      for (size_t rank = dims.size(); rank > 0 && tried.size() < kMostTries; --rank) {
        const Dim rows = ir::Product(ir::Part(dims, 0, rank));
        if (std::ranges::count(tried, rows) > 0) continue;
        tried.push_back(rows);
        Candidate candidate = Grow(statements, rows);
        if (Gains(candidate) && candidate.members.size() > best.members.size())
          best = std::move(candidate);
      }
    }
    return best;
  }

  Candidate Grow(std::span<const Statement> statements, const Dim& rows) const {
    using enum Candidate::Role;
    Candidate group = {rows};
    std::vector<Footprint> of_members, of_followers;
    for (const Statement& statement : statements) {
      if (!statement.blocks.empty() || statement.kind == Kind::kCall) break;
      Footprint footprint(statement);
      const bool is_held_back = MustFollow(footprint, of_followers);
      if (!is_held_back && TryToJoin(statement, group)) {
        group.roles.push_back(kMember);
        of_members.push_back(std::move(footprint));
      } else if (group.members.empty()) {
        break;
      } else if (is_held_back || MustFollow(footprint, of_members)) {
        group.roles.push_back(kAfter);
        of_followers.push_back(std::move(footprint));
      } else {
        group.roles.push_back(kBefore);
      }
    }
    while (!group.roles.empty() && group.roles.back() != kMember) group.roles.pop_back();
    return group;
  }

  bool TryToJoin(const Statement& statement, Candidate& group) const {
    const Nest& nest = statement.nest;
    if (statement.kind != Kind::kNest || nest.dims.empty() || HasMatMul(nest) || Collides(nest) ||
        !ir::ExactQuotient(ir::Product(nest.dims), group.rows).has_value())
      return false;
    const int64_t work = WorkOf(nest, program_);
    if (!SuitsBlocks(nest, work, program_.Typical(group.rows))) return false;
    group.members.push_back(statement);
    if (!SharedPitches(group.members, group.rows).has_value()) {
      group.members.pop_back();
      return false;
    }
    group.work += work;
    return true;
  }

  // Whether the nest loses less by giving each row to one block than a meeting of the grid costs.
  bool SuitsBlocks(const Nest& nest, int64_t work, int64_t rows) const {
    if (work / std::min<int64_t>(rows, target_.blocks) >
        work / target_.blocks + 2 * target_.block_work)
      return false;
    // In a group, a matmul can neither keep its weights in registers nor share a load among rows.
    const uint64_t point_axes = (uint64_t{1} << nest.dims.size()) - 1;
    const auto varies = [&](const Expr* term) { return (AxesOf(*term) & point_axes) != 0; };
    const auto is_shared = [&](const Expr* term) {
      return varies(term) && (AxesOf(*term) & point_axes) != point_axes;
    };
    const bool is_heavy = work / target_.blocks > target_.block_work;
    return std::ranges::none_of(WeightsOf(nest, program_), varies) &&
           !(is_heavy && std::ranges::count_if(TermsOf(nest), is_shared) > 1);
  }

  // Less work than this is done sooner by each block for itself.
  bool Gains(const Candidate& group) const {
    return group.members.size() > 1 && group.work > 2 * target_.block_work &&
           std::ranges::any_of(group.members, [](const Statement& member) {
             return AnchorOf(member.nest) != nullptr;
           });
  }

  // A task takes several short rows, so that a block of threads has work.
  int64_t ChooseChunk(const Candidate& group) const {
    constexpr int64_t kEnoughElements = 512;
    if (!group.rows.is_constant()) return 1;
    const int64_t rows = group.rows.constant();
    const int64_t most = std::min(kEnoughElements * rows / MostElements(group.members, program_),
                                  rows / (int64_t{2} * target_.blocks));
    int64_t chunk = std::max<int64_t>(most, 1);
    while (rows % chunk != 0) --chunk;
    return chunk;
  }

  Statement MakeGroup(Candidate group) {
    const int64_t chunk = ChooseChunk(group);
    // The other half of the shared memory is for a kernel's own buffers.
    int64_t free_bytes = target_.shared_bytes / 2;
    for (const auto& [index, pitch] : scratch_.Find(group.members, group.rows)) {
      const Buffer scratch = {.kind = Buffer::Kind::kScratch,
                              .dtype = program_.buffers[index].dtype,
                              .size = pitch * chunk,
                              .pitch = pitch};
      if (!pitch.is_constant() || SharedBytesOf(scratch) > free_bytes) continue;
      free_bytes -= SharedBytesOf(scratch);
      program_.buffers[index] = scratch;
    }
    for (Statement& member : group.members) member.reach = Reach::kBlock;
    return {.kind = Kind::kParallel,
            .blocks = {std::move(group.members)},
            .rows = group.rows,
            .chunk = chunk};
  }

  Program& program_;
  const GridTarget& target_;
  const ScratchFinder scratch_;
};

}  // namespace

void GroupRows(Program& program, const GridTarget& target) {
  RowGrouper grouper(program, target);
  ForEachBlock(program.body, [&](Statements& block) { grouper.Run(block); });
}

}  // namespace runnel::schedule

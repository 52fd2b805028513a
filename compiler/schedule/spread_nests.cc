#include "compiler/schedule/spread_nests.h"

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

class Spreader {
 public:
  Spreader(Statement& kernel, const GridTarget& target, GridProgram& grid)
      : grid_(grid), program_(grid.program), kernel_(grid.kernels[kernel.site]), target_(target) {
    ForEachBlock(kernel.blocks[0], [&](Statements& block) {
      for (Statement& statement : block) {
        if (statement.kind == Statement::Kind::kNest)
          nests_.push_back({&statement, WorkOf(statement.nest, program_)});
      }
    });
  }

  void Run(int first_local, bool has_loop) {
    grid_.homes.resize(program_.buffers.size());
    kernel_.threads = target_.threads;
    kernel_.blocks = ChooseBlocks();
    ChooseSpaces(first_local);
    while (Widen()) {
    }
    if (has_loop) kernel_.poll_interval = ChoosePollInterval();
  }

 private:
  struct Entry {
    Statement* statement;
    int64_t work;
  };

  // In operations of one block.
  int64_t TimeOn(int blocks) const {
    const int64_t barrier = blocks == 1                        ? 0
                            : blocks <= target_.cluster_blocks ? target_.block_work * 2 / 3
                                                               : target_.block_work * 4 / 3;
    int64_t time = 0;
    for (const auto& [statement, work] : nests_)
      time = AddDims(time, work <= target_.block_work ? work : work / blocks + barrier);
    return time;
  }

  int ChooseBlocks() const {
    constexpr int64_t kLeastWorkForEachThread = 8;
    int64_t most_work = 0;
    for (const Entry& entry : nests_) most_work = std::max(most_work, entry.work);
    const auto all = static_cast<int>(std::clamp<int64_t>(
        most_work / kLeastWorkForEachThread / target_.threads, 1, target_.blocks));
    return std::ranges::min({1, target_.cluster_blocks, all}, {},
                            [&](int blocks) { return TimeOn(blocks); });
  }

  // A poll reads the host's memory, which takes about two barriers' time. This keeps that under a
  // hundredth of the whole.
  int64_t ChoosePollInterval() const {
    constexpr int64_t kLongestInterval = 4096;
    return std::clamp<int64_t>(
        256 * target_.block_work / std::max<int64_t>(TimeOn(kernel_.blocks), 1), 1,
        kLongestInterval);
  }

  Space& SpaceOf(const Store& store) { return grid_.homes[store.place->buffer].space; }

  void ChooseSpaces(int first_local) {
    std::set<int> scalars, arrays;
    for (const Entry& entry : nests_) {
      const Nest& nest = entry.statement->nest;
      const bool is_scalar =
          ir::Product(nest.dims) == 1 && AnchorOf(nest) == nullptr && nest.stores.size() == 1;
      for (const Store& store : nest.stores) {
        const int buffer = store.place->buffer;
        const Dim& size = program_.buffers[buffer].size;
        if (buffer >= first_local && size.is_constant())
          (is_scalar && size == 1 ? scalars : arrays).insert(buffer);
      }
    }
    for (const int buffer : scalars) {
      if (!arrays.contains(buffer)) grid_.homes[buffer].space = Space::kPrivate;
    }
    const auto bytes_of = [&](int index) {
      const Buffer& buffer = program_.buffers[index];
      return RoundUp(buffer.size.constant() * static_cast<int64_t>(ElementSize(buffer.dtype)), 16);
    };
    std::vector<int> order(arrays.begin(), arrays.end());
    std::ranges::stable_sort(order, {}, bytes_of);
    for (const int buffer : order) {
      if (kernel_.shared_bytes + bytes_of(buffer) > target_.shared_bytes) break;
      grid_.homes[buffer] = {Space::kShared, kernel_.shared_bytes};
      kernel_.shared_bytes += bytes_of(buffer);
    }
  }

  // What the grid writes is global, and what is global only the grid writes. Returns whether a
  // buffer has moved.
  bool Widen() {
    bool has_moved = false;
    for (const auto& [statement, work] : nests_) {
      const std::vector<Store>& stores = statement->nest.stores;
      const auto is_global = [&](const Store& store) { return SpaceOf(store) == Space::kGlobal; };
      const bool is_wide = kernel_.blocks > 1 &&
                           (work > target_.block_work || std::ranges::any_of(stores, is_global));
      statement->reach = SpaceOf(stores[0]) == Space::kPrivate ? Reach::kThread
                         : is_wide                             ? Reach::kGrid
                                                               : Reach::kBlock;
      for (const Store& store : stores) {
        if (statement->reach != Reach::kGrid || is_global(store)) continue;
        SpaceOf(store) = Space::kGlobal;
        has_moved = true;
      }
    }
    return has_moved;
  }

  GridProgram& grid_;
  Program& program_;
  GridKernel& kernel_;
  const GridTarget& target_;
  std::vector<Entry> nests_;
};

}  // namespace

void SpreadNests(Statement& kernel, int first_local, const GridTarget& target, GridProgram& grid) {
  Spreader(kernel, target, grid).Run(first_local, ContainsLoop(kernel));
}

}  // namespace runnel::schedule

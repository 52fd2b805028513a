#include "compiler/schedule/spread_nests.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/liveness.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

class Spreader {
 public:
  Spreader(Statement& kernel, const GridTarget& target, GridProgram& grid)
      : body_(kernel.blocks[0]),
        grid_(grid),
        program_(grid.program),
        kernel_(grid.kernels[kernel.site]),
        target_(target) {
    ForEachUnit(body_, [&](Statement& unit, bool /*is_in_loop*/) {
      units_.push_back({&unit, WorkOf(unit, program_), Footprint(unit).writes});
    });
  }

  void Run(int first_local, bool has_loop) {
    grid_.homes.resize(program_.buffers.size());
    kernel_.threads = target_.threads;
    kernel_.blocks = ChooseBlocks();
    PlaceScratch();
    const std::vector<int> arrays = ChooseSpaces(first_local);
    // What the grid writes must be known first, or it would take the room of what blocks write.
    WidenAll();
    PlaceInSharedMemory(arrays);
    WidenAll();
    if (has_loop) kernel_.poll_interval = ChoosePollInterval();
  }

 private:
  // A nest, or a row group.
  struct Unit {
    bool is_group() const { return statement->kind == Statement::Kind::kParallel; }

    Statement* statement;
    int64_t work;
    std::set<int> writes;
  };

  // Estimates the kernel's time on so many blocks, counted in operations of one block.
  int64_t TimeOn(int blocks) const {
    const int64_t barrier = blocks == 1                        ? 0
                            : blocks <= target_.cluster_blocks ? target_.block_work * 2 / 3
                                                               : target_.block_work * 4 / 3;
    int64_t time = 0;
    for (const Unit& unit : units_) {
      const int64_t busy =
          unit.is_group() ? std::min<int64_t>(blocks, TasksOf(*unit.statement, program_)) : blocks;
      time =
          AddDims(time, unit.work <= target_.block_work ? unit.work : unit.work / busy + barrier);
    }
    return time;
  }

  int ChooseBlocks() const {
    constexpr int64_t kLeastWorkForEachThread = 8;
    int64_t most_work = 0;
    for (const Unit& unit : units_) most_work = std::max(most_work, unit.work);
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

  Space& SpaceOf(int buffer) { return grid_.homes[buffer].space; }

  // Row groups run one after another, so all of them have their scratch at the start.
  void PlaceScratch() {
    for (Unit& unit : units_) {
      int64_t bytes = 0;
      std::erase_if(unit.writes, [&](int buffer) {
        if (program_.buffers[buffer].kind != Buffer::Kind::kScratch) return false;
        grid_.homes[buffer] = {Space::kShared, bytes};
        bytes += SharedBytesOf(program_.buffers[buffer]);
        return true;
      });
      kernel_.shared_bytes = std::max(kernel_.shared_bytes, bytes);
    }
  }

  // Makes the kernel's own scalars private, and its arrays shared. Returns the arrays.
  std::vector<int> ChooseSpaces(int first_local) {
    std::set<int> scalars, arrays;
    for (const Unit& unit : units_) {
      const Nest& nest = unit.statement->nest;
      const bool is_scalar =
          ir::Product(nest.dims) == 1 && AnchorOf(nest) == nullptr && nest.stores.size() == 1;
      for (const int buffer : unit.writes) {
        const Dim& size = program_.buffers[buffer].size;
        if (buffer >= first_local && size.is_constant())
          (is_scalar && size == 1 ? scalars : arrays).insert(buffer);
      }
    }
    for (const int buffer : scalars) SpaceOf(buffer) = Space::kPrivate;
    for (const int buffer : arrays) SpaceOf(buffer) = Space::kShared;
    return {arrays.begin(), arrays.end()};
  }

  // The smallest arrays come first, and those that find no room are global. Two that are never live
  // together share a place only if room is short, since that may cost a barrier.
  void PlaceInSharedMemory(std::vector<int> arrays) {
    const auto bytes_of = [&](int buffer) { return SharedBytesOf(program_.buffers[buffer]); };
    std::erase_if(arrays, [&](int buffer) { return SpaceOf(buffer) != Space::kShared; });
    std::ranges::stable_sort(arrays, {}, bytes_of);
    int64_t wanted = kernel_.shared_bytes;
    for (const int buffer : arrays) wanted = AddDims(wanted, bytes_of(buffer));
    std::vector<BufferSet> interference;
    if (wanted > target_.shared_bytes) {
      Program alone = {.buffers = program_.buffers, .body = body_};
      interference = FindInterference(alone, /*in_place=*/false);
    }
    std::vector<std::vector<int>> places;  // The arrays in each, which all have one size.
    for (const int buffer : arrays) {
      const auto place = std::ranges::find_if(places, [&](const std::vector<int>& others) {
        return !interference.empty() && bytes_of(others[0]) == bytes_of(buffer) &&
               std::ranges::none_of(
                   others, [&](int other) { return interference[buffer].contains(other); });
      });
      if (place != places.end()) {
        grid_.homes[buffer] = grid_.homes[place->front()];
        place->push_back(buffer);
      } else if (bytes_of(buffer) <= target_.shared_bytes - kernel_.shared_bytes) {
        grid_.homes[buffer].offset = kernel_.shared_bytes;
        kernel_.shared_bytes += bytes_of(buffer);
        places.push_back({buffer});
      } else {
        SpaceOf(buffer) = Space::kGlobal;
      }
    }
  }

  void WidenAll() {
    while (Widen()) {
    }
  }

  // What the grid writes is global, and what is global only the grid writes. Returns whether a
  // buffer has moved.
  bool Widen() {
    bool has_moved = false;
    for (const Unit& unit : units_) {
      const auto writes_to = [&](Space space) {
        return std::ranges::any_of(unit.writes,
                                   [&](int buffer) { return SpaceOf(buffer) == space; });
      };
      const bool is_wide =
          kernel_.blocks > 1 && (unit.work > target_.block_work || writes_to(Space::kGlobal));
      Reach& reach = unit.statement->reach;
      reach = writes_to(Space::kPrivate) ? Reach::kThread : is_wide ? Reach::kGrid : Reach::kBlock;
      if (reach != Reach::kGrid) continue;
      for (const int buffer : unit.writes)
        has_moved |= std::exchange(SpaceOf(buffer), Space::kGlobal) != Space::kGlobal;
    }
    return has_moved;
  }

  Statements& body_;
  GridProgram& grid_;
  Program& program_;
  GridKernel& kernel_;
  const GridTarget& target_;
  std::vector<Unit> units_;
};

}  // namespace

void SpreadNests(Statement& kernel, int first_local, const GridTarget& target, GridProgram& grid) {
  Spreader(kernel, target, grid).Run(first_local, ContainsLoop(kernel));
}

}  // namespace runnel::schedule

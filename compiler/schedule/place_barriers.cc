#include "compiler/schedule/place_barriers.h"

#include <algorithm>
#include <set>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

// A global buffer by its index, or a shared one by its offset, which others may have too.
using Place = std::pair<Space, int64_t>;

// What threads may still be touching, since the last barrier that covers it.
struct Pending {
  void Add(const Pending& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
  }
  friend bool operator==(const Pending&, const Pending&) = default;

  std::set<Place> reads, writes;
};

class Placer {
 public:
  Placer(const GridProgram& grid, int blocks) : grid_(grid), blocks_(blocks) {}

  // Returns what is pending after the block. Unless it `places`, it only looks.
  Pending Run(Statements& block, Pending pending, bool places) const {
    for (size_t i = 0; i < block.size(); ++i) {
      if (block[i].kind == Statement::Kind::kWhile) {
        pending = RunLoop(block[i].blocks[0], block[i].blocks[1], std::move(pending), places);
      } else if (block[i].kind == Statement::Kind::kConditional) {
        const Pending before = std::exchange(pending, {});
        for (Statements& branch : block[i].blocks) pending.Add(Run(branch, before, places));
      } else {
        const Reach reach = Pass(Footprint(block[i]), pending);
        if (block[i].kind == Statement::Kind::kParallel && places) PlaceInTask(block[i].blocks[0]);
        if (reach != Reach::kThread && places)
          block.insert(block.begin() + i++, {.kind = Statement::Kind::kBarrier, .reach = reach});
      }
    }
    return pending;
  }

 private:
  // One block does a whole task. The last barrier frees its scratch for the next.
  void PlaceInTask(Statements& nests) const {
    Placer(grid_, 1).Run(nests, {}, true);
    nests.push_back({.kind = Statement::Kind::kBarrier, .reach = Reach::kBlock});
  }

  Pending RunLoop(Statements& test, Statements& body, Pending start, bool places) const {
    Pending earlier;
    do {
      earlier = start;
      start.Add(Run(body, Run(test, start, false), false));
    } while (start != earlier);
    Pending after = Run(test, start, places);
    if (places) Run(body, after, true);
    return after;
  }

  // Leaves out what no other thread can change or see.
  std::set<Place> PlacesOf(const std::set<int>& buffers) const {
    std::set<Place> places;
    for (const int buffer : buffers) {
      const auto& [space, offset] = grid_.homes[buffer];
      if (space != Space::kPrivate && !grid_.program.buffers[buffer].is_fixed())
        places.emplace(space, space == Space::kShared ? offset : buffer);
    }
    return places;
  }

  // The threads that see one copy of a place.
  Reach ReachOf(const Place& place) const {
    return place.first == Space::kShared || blocks_ == 1 ? Reach::kBlock : Reach::kGrid;
  }

  // Returns the barrier that must come first, if any.
  Reach Pass(const Footprint& footprint, Pending& pending) const {
    const Pending next = {PlacesOf(footprint.reads), PlacesOf(footprint.writes)};
    Reach reach = Reach::kThread;
    for (const Place& place : next.reads) {
      if (pending.writes.contains(place)) reach = std::max(reach, ReachOf(place));
    }
    for (const Place& place : next.writes) {
      if (pending.reads.contains(place) || pending.writes.contains(place))
        reach = std::max(reach, ReachOf(place));
    }
    for (std::set<Place>* places : {&pending.reads, &pending.writes})
      std::erase_if(*places, [&](const Place& place) { return ReachOf(place) <= reach; });
    pending.Add(next);
    return reach;
  }

  const GridProgram& grid_;
  const int blocks_;
};

}  // namespace

void PlaceBarriers(Statement& kernel, const GridProgram& grid) {
  Placer(grid, grid.kernels[kernel.site].blocks).Run(kernel.blocks[0], {}, true);
}

}  // namespace runnel::schedule

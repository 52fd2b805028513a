#include "compiler/schedule/place_barriers.h"

#include <algorithm>
#include <set>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

// What threads may still be touching, since the last barrier that covers it.
struct Pending {
  void Add(const Pending& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
  }
  friend bool operator==(const Pending&, const Pending&) = default;

  std::set<int> reads, writes;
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
      } else if (const Reach reach = Pass(Footprint(block[i]), pending);
                 reach != Reach::kThread && places) {
        block.insert(block.begin() + i++, {.kind = Statement::Kind::kBarrier, .reach = reach});
      }
    }
    return pending;
  }

 private:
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

  // The threads that see one copy of a buffer.
  Reach ReachOf(int buffer) const {
    const Space space = grid_.homes[buffer].space;
    if (space == Space::kPrivate || grid_.program.buffers[buffer].is_fixed()) return Reach::kThread;
    return space == Space::kShared || blocks_ == 1 ? Reach::kBlock : Reach::kGrid;
  }

  // Returns the barrier that must come first, if any.
  Reach Pass(const Footprint& footprint, Pending& pending) const {
    Reach reach = Reach::kThread;
    for (const int buffer : footprint.reads) {
      if (pending.writes.contains(buffer)) reach = std::max(reach, ReachOf(buffer));
    }
    for (const int buffer : footprint.writes) {
      if (pending.reads.contains(buffer) || pending.writes.contains(buffer))
        reach = std::max(reach, ReachOf(buffer));
    }
    for (std::set<int>* buffers : {&pending.reads, &pending.writes})
      std::erase_if(*buffers, [&](int buffer) { return ReachOf(buffer) <= reach; });
    pending.Add({footprint.reads, footprint.writes});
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

#include "compiler/schedule/liveness.h"

#include <algorithm>
#include <utility>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;
using Live = BufferSet;
using Visit = absl::FunctionRef<void(Statement&, const Live&)>;

class Walker {
 public:
  explicit Walker(const Program& program) : program_(program) {}

  Live Before(Statements& block, Live live, const Visit* visit) const {
    for (auto statement = block.rbegin(); statement != block.rend(); ++statement)
      Step(*statement, live, visit);
    return live;
  }

 private:
  void Need(int buffer, Live& live) const {
    if (!program_.buffers[buffer].is_fixed()) live.insert(buffer);
  }

  Live BeforeLoop(Statement& loop, Live after, const Live& before_next_iteration,
                  const Visit* visit) const {
    after.merge(Before(loop.blocks[1], before_next_iteration, visit));
    Need(loop.reads[0], after);
    return Before(loop.blocks[0], std::move(after), visit);
  }

  void Step(Statement& statement, Live& live, const Visit* visit) const {
    if (statement.kind == Kind::kWhile) {
      // One extra pass over the loop reaches the fixed point, since a further iteration makes no
      // new buffer live.
      const Live before = BeforeLoop(statement, live, {}, nullptr);
      live = visit == nullptr ? before : BeforeLoop(statement, live, before, visit);
    } else if (statement.kind == Kind::kConditional) {
      const Live after = std::exchange(live, {});
      for (Statements& branch : statement.blocks) live.merge(Before(branch, after, visit));
      Need(statement.reads[0], live);
    } else if (statement.kind == Kind::kRoutine) {
      live = Before(statement.blocks[0], std::move(live), visit);
    } else {
      if (visit != nullptr) (*visit)(statement, live);
      if (statement.kind == Kind::kParallel || statement.kind == Kind::kKernel)
        live = Before(statement.blocks[0], std::move(live), nullptr);
      for (const int buffer : statement.writes) live.erase(buffer);
      for (const Store& store : statement.nest.stores) {
        if (store.begins) live.erase(store.place->buffer);
      }
      for (const int buffer : statement.reads) Need(buffer, live);
      for (const Access& access : AccessesOf(statement.nest)) {
        if (!access.writes) Need(access.view->buffer, live);
      }
    }
  }

  const Program& program_;
};

// Whether a nest has finished with each element of `read` when it writes that of `written`.
bool MayOverwrite(const Nest& nest, const std::vector<Access>& accesses, int read, int written) {
  const Expr* first = nullptr;
  for (const Access& access : accesses) {
    if (access.view->buffer != read && access.view->buffer != written) continue;
    if (first == nullptr) first = access.view;
    if (!AreAligned(nest, *first, *access.view) || (access.writes && access.view->buffer == read))
      return false;
  }
  return true;
}

}  // namespace

void WalkLiveness(Program& program, Visit visit) {
  Live results;
  for (const int result : program.results) results.insert(result);
  Walker(program).Before(program.body, std::move(results), &visit);
}

std::vector<BufferSet> FindInterference(Program& program, bool in_place) {
  std::vector<BufferSet> interference(program.buffers.size());
  const auto separate = [&](int a, int b) {
    if (a != b) interference[a].insert(b), interference[b].insert(a);
  };
  WalkLiveness(program, [&](Statement& statement, const Live& live) {
    const Footprint footprint(statement);
    const std::vector<Access> accesses = AccessesOf(statement.nest);
    const int source = in_place && statement.kind == Kind::kCopy ? statement.reads[0] : -1;
    for (const int written : footprint.writes) {
      live.ForEach([&](int other) {
        if (other != source) separate(written, other);
      });
      for (const int other : footprint.writes) separate(written, other);
      for (const int read : footprint.reads) {
        const bool may_overwrite = in_place && statement.kind == Kind::kNest &&
                                   MayOverwrite(statement.nest, accesses, read, written);
        if (read != source && !may_overwrite) separate(written, read);
      }
    }
  });
  return interference;
}

void RemoveDeadStores(Program& program) {
  WalkLiveness(program, [](Statement& statement, const Live& live) {
    std::erase_if(statement.nest.stores,
                  [&](const Store& store) { return !live.contains(store.place->buffer); });
    if (statement.kind == Kind::kCopy && !live.contains(statement.writes[0]))
      statement = {Kind::kNest};
  });
  ForEachBlock(program.body, [](Statements& block) {
    std::erase_if(block, [](const Statement& statement) {
      return statement.kind == Kind::kNest && statement.nest.stores.empty();
    });
  });
}

}  // namespace runnel::schedule

#include "compiler/schedule/merge_nests.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

constexpr size_t kMostStores = 24;
constexpr size_t kFarthest = 48;

// Merges two nests of the same dimensions, or returns nothing if their accesses forbid it.
std::optional<Nest> Join(Nest first, Nest second) {
  const std::vector<Access> later = AccessesOf(second);
  for (const Access& a : AccessesOf(first)) {
    for (const Access& b : later) {
      if (a.view->buffer == b.view->buffer && (a.writes || b.writes) &&
          !AreAligned(first, *a.view, *b.view))
        return std::nullopt;
    }
  }
  std::map<int, ExprRef> stored;
  for (const Store& store : first.stores) stored[store.place->buffer] = store.value;
  RewriteExprs(second, [&](Expr expr, bool is_place) {
    return !is_place && stored.contains(expr.buffer) ? stored[expr.buffer] : Share(std::move(expr));
  });
  first.stores.insert(first.stores.end(), second.stores.begin(), second.stores.end());
  return first;
}

// Whether the statement copies a buffer that `reader` reads. The two ends of a copy become one
// buffer only if the source's last read comes first.
bool CopiesWhatIsRead(const Statement& statement, const Footprint& reader) {
  if (statement.kind == Statement::Kind::kCopy) return reader.reads.contains(statement.reads[0]);
  return std::ranges::any_of(statement.blocks, [&](const Statements& block) {
    return std::ranges::any_of(
        block, [&](const Statement& inner) { return CopiesWhatIsRead(inner, reader); });
  });
}

struct Entry {
  explicit Entry(Statement from)
      : statement(std::move(from)),
        footprint(statement),
        has_anchor(AnchorOf(statement.nest) != nullptr),
        code_size(CodeSizeOf(statement.nest)) {}

  bool may_merge() const {
    const auto combines = [](const Store& store) { return store.combiner.has_value(); };
    return statement.kind == Statement::Kind::kNest && size() != 1 &&
           std::ranges::none_of(statement.nest.stores, combines);
  }
  Dim size() const { return ir::Product(statement.nest.dims); }

  Statement statement;
  Footprint footprint;
  bool has_anchor;
  int code_size;
};

class Merger {
 public:
  explicit Merger(const Program& program) : program_(program) {}

  void Run(Statements& block) {
    for (Statement& statement : block) {
      entries_.emplace_back(std::move(statement));
      for (std::optional<size_t> at = entries_.size() - 1; at.has_value();)
        at = MergeIntoEarlier(*at);
    }
    block.clear();
    for (Entry& entry : entries_) block.push_back(std::move(entry.statement));
  }

 private:
  bool Gains(const Entry& first, const Entry& second) const {
    if (second.has_anchor || first.size() != second.size() ||
        first.code_size + second.code_size > kMostNestSize ||
        first.statement.nest.stores.size() + second.statement.nest.stores.size() > kMostStores)
      return false;
    return std::ranges::any_of(second.footprint.reads, [&](int buffer) {
      return first.footprint.writes.contains(buffer) ||
             (!first.has_anchor && first.footprint.reads.contains(buffer) &&
              program_.buffers[buffer].size == first.size());
    });
  }

  static std::optional<Nest> Merge(const Entry& first, const Entry& second) {
    const Nest &a = first.statement.nest, &b = second.statement.nest;
    if (const std::optional<Nest> reindexed = Reindex(b, a.dims)) return Join(a, *reindexed);
    const std::optional<Nest> reindexed = HasMatMul(a) ? std::nullopt : Reindex(a, b.dims);
    return reindexed.has_value() ? Join(*reindexed, b) : std::nullopt;
  }

  // Returns where the merged nest is, if there is one.
  std::optional<size_t> MergeIntoEarlier(size_t at) {
    const Entry& second = entries_[at];
    bool may_rise = true;
    for (size_t i = at; second.may_merge() && i-- > 0 && at - i < kFarthest;) {
      const Entry& first = entries_[i];
      if (first.may_merge() && Gains(first, second)) {
        const bool may_sink = std::none_of(
            entries_.begin() + i + 1, entries_.begin() + at, [&](const Entry& between) {
              return first.footprint.ConflictsWith(between.footprint) ||
                     CopiesWhatIsRead(between.statement, first.footprint);
            });
        if (std::optional<Nest> merged =
                may_rise || may_sink ? Merge(first, second) : std::nullopt) {
          entries_[may_rise ? i : at] = Entry({Statement::Kind::kNest, *std::move(merged)});
          entries_.erase(entries_.begin() + (may_rise ? at : i));
          return may_rise ? i : at - 1;
        }
      }
      may_rise &= !second.footprint.ConflictsWith(first.footprint) &&
                  !(second.footprint.is_indexed && first.footprint.may_stop);
    }
    return std::nullopt;
  }

  const Program& program_;
  std::vector<Entry> entries_;
};

}  // namespace

void MergeNests(Program& program) {
  ForEachBlock(program.body, [&](Statements& block) { Merger(program).Run(block); });
}

}  // namespace runnel::schedule

#include "kernels/cpu/forests/traversal.h"

#include <algorithm>
#include <bit>

#include "framework/platform/dispatch.h"
#include "framework/tensor/shape.h"

namespace runnel {

namespace {

using Split = KeyedTrees::Split;
using Tree = KeyedTrees::Tree;

// A sweep keeps this many vectors of examples in registers, unless one vector holds them all.
constexpr int kManyVectors = 4;

int LanesOfVector() { return static_cast<int>(ActiveIsa()) / static_cast<int>(sizeof(int32_t)); }

// For its oblique splits, a sweep has the bits of each numerical feature in a column after the
// keys.
int64_t RawColumns(const Forest& forest) {
  return forest.terms.empty() ? 0 : forest.features_of_kind[Forest::kNumerical];
}

}  // namespace

std::optional<double> EstimateNanoseconds(const KeyedTrees& trees, Traversal traversal, int count) {
  const Forest& forest = trees.forest();
  const auto splits = static_cast<double>(trees.splits().size()),
             terms = static_cast<double>(forest.terms.size()),
             irregular = static_cast<double>(forest.nodes.size());
  const double each_example = trees.columns() + 0.5 * static_cast<double>(trees.trees().size());
  if (traversal == Traversal::kWalk) {
    const double step = 1 + (4 * irregular + terms) / std::max(splits, 1.0);
    return count * (each_example + step * trees.path_length());
  }
  if (trees.has_irregular_categories()) return std::nullopt;
  const double passes = count <= LanesOfVector()
                            ? 0.4
                            : static_cast<double>(CeilDiv(count, kManyVectors * LanesOfVector()));
  return count * each_example + passes * (2 * splits + 3 * irregular + 1.5 * terms);
}

int64_t Block::ScratchSize(const KeyedTrees& trees, Traversal traversal, int count) {
  if (traversal == Traversal::kWalk) return int64_t{trees.columns()} * count;
  return (trees.columns() + RawColumns(trees.forest())) * kExamplesInBlock;
}

Block::Block(const KeyedTrees& trees, Traversal traversal, const Examples& examples, int64_t first,
             int count, int32_t* scratch)
    : trees_(trees),
      traversal_(traversal),
      examples_(examples),
      first_(first),
      count_(count),
      keys_(scratch) {
  if (traversal == Traversal::kWalk) {
    trees.Encode(examples, first, count, keys_, trees.columns(), 1);
    return;
  }
  if (count < kExamplesInBlock) std::fill_n(keys_, ScratchSize(trees, traversal, count), 0);
  trees.Encode(examples, first, count, keys_, 1, kExamplesInBlock);
  const int64_t width = RawColumns(trees.forest());
  for (int64_t column = 0; column < width; ++column) {
    for (int i = 0; i < count; ++i) {
      keys_[(trees.columns() + column) * kExamplesInBlock + i] =
          std::bit_cast<int32_t>(examples.numerical[(first + i) * width + column]);
    }
  }
}

void Block::Walk(std::span<const Tree> some_trees, int32_t* links) const {
  struct Pair {
    int32_t link;
    int32_t place;  // The example times kMaxPairs, plus the index in `links`.
  };
  // The pairs that have not reached a leaf. A step writes its pair to the other list, and then
  // keeps it there only if it goes on.
  Pair lists[2][kMaxPairs];
  Pair* end = lists[0];
  int32_t result = 0;
  for (const Tree tree : some_trees) {
    for (int32_t example = 0; example < count_; ++example, ++result) {
      links[result] = tree.root;
      *end = {tree.root, example * kMaxPairs + result};
      end += tree.root >= 0;
    }
  }
  const Split* const splits = trees_.splits().data();
  const int32_t* const keys = keys_;
  const size_t columns = trees_.columns();
  for (int list = 0; end != lists[list]; list ^= 1) {
    const std::span pairs(lists[list], end);
    end = lists[list ^ 1];
    for (const auto [link, place] : pairs) {
      const Split& split = splits[link];
      const uint32_t example = static_cast<uint32_t>(place) / kMaxPairs;
      bool holds;
      if (split.is_regular()) [[likely]] {
        holds = (keys[example * columns + split.column] & split.mask) > split.threshold;
      } else {
        const Forest& forest = trees_.forest();
        holds = examples_.Satisfy(forest, forest.nodes[~split.column], first_ + example);
      }
      const int32_t next = split.children[holds];
      links[static_cast<uint32_t>(place) % kMaxPairs] = next;
      *end = {next, place};
      end += 1 + (next >> 31);
    }
  }
}

template <int kVectors>
struct Block::SweepLoop {
  template <int kBytes>
  using Lanes = Vector<int32_t, kBytes>;

  template <int kBytes>
  RUNNEL_LOOP static void TestOblique(const Forest& forest, const Forest::Node& node,
                                      const int32_t* raw, Lanes<kBytes> (&holds)[kVectors]) {
#pragma clang fp contract(off)  // The sums must round as those of Examples::Satisfy.
    using Floats = Vector<float, kBytes>;
    Floats sums[kVectors] = {};
    for (const Forest::Term& term : forest.TermsOf(node)) {
      const int32_t* const column =
          raw + int64_t{forest.features[term.feature].position} * kExamplesInBlock;
      for (int v = 0; v < kVectors; ++v) {
        const auto values = __builtin_bit_cast(Floats, LoadVector<kBytes>(column + v * kBytes / 4));
        sums[v] += term.weight * (values == values ? values : term.replacement);
      }
    }
    for (int v = 0; v < kVectors; ++v)
      holds[v] = sums[v] == sums[v] ? sums[v] >= node.threshold : (node.if_missing ? ~0 : 0);
  }

  // A split comes after its parent, so one pass in order leads each example from root to leaf.
  template <int kBytes>
  RUNNEL_LOOP static void Run(const Block& block, std::span<const Tree> some_trees,
                              int32_t* links) {
    constexpr int kLanes = kBytes / sizeof(int32_t);
    const Forest& forest = block.trees_.forest();
    const Split* const splits = block.trees_.splits().data();
    const int64_t raw_offset = int64_t{block.trees_.columns()} * kExamplesInBlock;
    for (const Tree tree : some_trees) {
      for (int first = 0; first < block.count_; first += kVectors * kLanes) {
        const int32_t* const keys = block.keys_ + first;
        Lanes<kBytes> at[kVectors];
        for (Lanes<kBytes>& lanes : at) lanes = Lanes<kBytes>{} + tree.root;
        for (int32_t index = tree.root; index < tree.end; ++index) {
          const Split split = splits[index];
          const auto advance = [&](int v,
                                   const Lanes<kBytes>& holds) __attribute__((always_inline)) {
            at[v] = at[v] == index ? (holds ? split.children[1] : split.children[0]) : at[v];
          };
          if (split.is_regular()) [[likely]] {
            const int32_t* const column = keys + int64_t{split.column} * kExamplesInBlock;
            for (int v = 0; v < kVectors; ++v)
              advance(v, (LoadVector<kBytes>(column + v * kLanes) & split.mask) > split.threshold);
          } else {
            Lanes<kBytes> holds[kVectors];
            TestOblique<kBytes>(forest, forest.nodes[~split.column], keys + raw_offset, holds);
            for (int v = 0; v < kVectors; ++v) advance(v, holds[v]);
          }
        }
        for (int v = 0; v < kVectors; ++v) StoreVector(links + first + v * kLanes, at[v]);
      }
      links += kExamplesInBlock;
    }
  }
};

void Block::FindLeaves(std::span<const Tree> some_trees, int32_t* links) const {
  if (traversal_ == Traversal::kWalk) return Walk(some_trees, links);
  const auto sweep = count_ <= LanesOfVector() ? Vectorized<SweepLoop<1>>()
                                               : Vectorized<SweepLoop<kManyVectors>>();
  sweep(*this, some_trees, links);
}

}  // namespace runnel

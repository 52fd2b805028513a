#ifndef RUNNEL_KERNELS_CPU_FORESTS_TRAVERSAL_H_
#define RUNNEL_KERNELS_CPU_FORESTS_TRAVERSAL_H_

#include <cstdint>
#include <optional>
#include <span>

#include "kernels/cpu/forests/examples.h"
#include "kernels/cpu/forests/keyed_trees.h"

namespace runnel {

// The two ways to find the leaves that a block of examples reach. Neither branches on a regular
// split, since a processor cannot predict where it leads.
enum class Traversal : uint8_t {
  // Each pair of a tree and an example takes a step in turn, so that many loads are in flight.
  kWalk,
  // Vectors of examples meet every split of a tree. It is for small trees and whole blocks.
  kSweep,
};

inline constexpr int kExamplesInBlock = 64;
// A traversal takes no more pairs of a tree and an example at once.
inline constexpr int kMaxPairs = 1024;

// The time that a block of `count` examples takes through all the trees. It is nothing if the
// traversal cannot test some split.
std::optional<double> EstimateNanoseconds(const KeyedTrees& trees, Traversal traversal, int count);

// Up to kExamplesInBlock examples, encoded for one traversal.
class Block {
 public:
  // How many int32s of scratch memory a block needs.
  static int64_t ScratchSize(const KeyedTrees& trees, Traversal traversal, int count);

  Block(const KeyedTrees& trees, Traversal traversal, const Examples& examples, int64_t first,
        int count, int32_t* scratch);

  // The distance between the results for two trees.
  int stride() const { return traversal_ == Traversal::kSweep ? kExamplesInBlock : count_; }
  // Sets links[tree * stride() + example] to the link to a leaf. All must fit in kMaxPairs.
  void FindLeaves(std::span<const KeyedTrees::Tree> some_trees, int32_t* links) const;

 private:
  template <int kVectors>
  struct SweepLoop;

  void Walk(std::span<const KeyedTrees::Tree> some_trees, int32_t* links) const;

  const KeyedTrees& trees_;
  const Traversal traversal_;
  const Examples& examples_;
  const int64_t first_;
  const int count_;
  int32_t* const keys_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORESTS_TRAVERSAL_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SYMBOLIC_SIZES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SYMBOLIC_SIZES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common_runtime/passes/static_shapes.h"

namespace runnel {

// A size written as a constant factor times some of the dimensions of one tensor.
struct SymbolicSize {
  friend bool operator==(const SymbolicSize&, const SymbolicSize&) = default;

  int64_t factor = 1;
  uint32_t axes = 0;  // A bit for each axis whose size is a factor too.
};

// Reads the shapes that a graph computes from the shape of one tensor, whose rank is known.
class SymbolicSizes {
 public:
  using Sizes = std::vector<SymbolicSize>;

  static constexpr int kHighestRank = 16;

  SymbolicSizes(const Edge& tensor, const StaticShapes& shapes)
      : tensor_(tensor), shapes_(shapes) {}

  Sizes OfTensor() const;
  // Returns the elements of an integer scalar or vector, or nullopt if they are not such sizes.
  std::optional<Sizes> Of(const Edge& edge, int depth = 0);
  // Returns nullopt if the product would overflow, or repeat an axis.
  static std::optional<SymbolicSize> Product(std::span<const SymbolicSize> sizes);

  // Returns the control inputs of the nodes that have been read. Whatever replaces those nodes must
  // inherit them.
  const std::vector<Node*>& controls() const { return controls_; }

 private:
  std::optional<Sizes> Choose(const Node& node, const Sizes& from) const;

  const Edge tensor_;
  const StaticShapes& shapes_;
  std::vector<Node*> controls_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SYMBOLIC_SIZES_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_STATIC_SHAPES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_STATIC_SHAPES_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "framework/execution/device.h"
#include "framework/graph/graph.h"

namespace runnel {

// What is known of a tensor before a run.
struct StaticTensor {
  Shape shape = Shape::UnknownRank();
  // Only a small tensor has its value tracked.
  Tensor value = {};
  bool is_partial = false;  // Some elements of `value` are kUnknownValue.
};

// Calls a node's shape function on what is known of its inputs.
absl::StatusOr<std::vector<Shape>> CheckedOutputShapes(const Node& node,
                                                       std::span<const StaticTensor> inputs);
// Returns what CheckedOutputShapes does, but with unknown shapes in place of an error.
std::vector<Shape> InferOutputShapes(const Node& node, std::span<const StaticTensor> inputs);

// Propagates shapes, and the small values that set shapes, through a graph and its regions.
class StaticShapes {
 public:
  enum class Trust : uint8_t {
    // Inference uses only what must hold in any run that succeeds.
    kProofs,
    // Inference also uses what the exporter declared, and a loop's shapes on entry.
    kHints,
  };

  StaticShapes(const Device& device, Trust trust) : device_(device), trust_(trust) {}

  // An argument has the shape of its "shape" attribute, if any.
  void Infer(const Region& region);
  // Each node should come after its sources.
  void Infer(std::span<Node* const> nodes, int loop_depth = 0);

  const StaticTensor& operator[](const Edge& edge) const;
  bool Knows(const Node& node) const { return tensors_.contains(&node); }
  // Returns whether the node was known.
  bool Forget(const Node& node) { return tensors_.erase(&node) > 0; }
  // Overrides the shape of an edge that has been inferred, for the nodes that are inferred later.
  void SetShape(const Edge& edge, const Shape& shape);

 private:
  std::vector<StaticTensor> InferNode(const Node& node, int loop_depth);
  std::vector<Shape> InferCall(const Node& node, int loop_depth);
  std::vector<Shape> InferRegion(const Region* region, const Node& caller,
                                 const std::vector<Shape>& operands, int loop_depth);
  void InferValues(const Node& node, std::span<const StaticTensor> inputs,
                   std::span<StaticTensor> outputs) const;
  void ApplyHints(const Node& node, std::span<StaticTensor> outputs) const;

  const Device& device_;
  const Trust trust_;
  absl::flat_hash_map<const Node*, std::vector<StaticTensor>> tensors_;
};

// Runs a pure node on the calling thread, outside any session.
absl::StatusOr<std::vector<Tensor>> EvaluateConstant(const Node& node,
                                                     std::span<const Tensor> inputs,
                                                     const Device& device);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_STATIC_SHAPES_H_

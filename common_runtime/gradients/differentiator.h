#ifndef RUNNEL_COMMON_RUNTIME_GRADIENTS_DIFFERENTIATOR_H_
#define RUNNEL_COMMON_RUNTIME_GRADIENTS_DIFFERENTIATOR_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "common_runtime/graph/calls.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

// Reverse-mode differentiation: one backward walk over a graph, in which each op's definition
// spells its gradient. An op that has none is differentiated as its composition. A call, a branch
// or a loop gets new functions, which compute again what they need of the forward pass.
//
// Throughout, an edge without a node stands for no gradient. The gradient of a variable's handle
// has the dtype and shape of the variable's value.
class Differentiator {
 public:
  static constexpr int kMaxNesting = 64;
  static constexpr int64_t kMaxFunctionNodes = 1 << 22;

  // `library` gains the new functions. Gradients pass through integers only if `follows_integers`.
  Differentiator(FunctionLibrary& library, bool follows_integers)
      : library_(library), follows_integers_(follows_integers) {}

  // Returns the gradients with respect to `xs` of a loss whose gradients with respect to `ys` are
  // `dys`. `forward` holds the nodes between them, each after its sources. New nodes go to `graph`,
  // each after its sources too, and some of them may be needless or faulty.
  absl::StatusOr<std::vector<Edge>> Backpropagate(std::span<Node* const> forward,
                                                  std::span<const Edge> xs,
                                                  std::span<const Edge> ys,
                                                  std::span<const Edge> dys, Graph& graph);
  // Backpropagates within one region, which supplies the forward nodes and gets the new ones.
  absl::StatusOr<std::vector<Edge>> Backpropagate(Region& region, std::span<const Edge> xs,
                                                  std::span<const Edge> ys,
                                                  std::span<const Edge> dys);

  // Returns `xs`, and the outputs of `forward` from which a gradient can flow back to them.
  absl::flat_hash_set<Edge> Dependents(std::span<Node* const> forward,
                                       std::span<const Edge> xs) const;

  // Returns the body of a function, with its TensorFlow 1 loops as While nodes.
  absl::StatusOr<std::unique_ptr<Region>> Open(const Callee& callee);
  // Adds a function of the region's arguments that computes only `results`. The call fails if those
  // need a node that would not repeat what it gave in the forward pass.
  absl::StatusOr<FunctionRef> Publish(const Region& region, std::string_view suffix,
                                      std::vector<Edge> results);

  const FunctionLibrary& library() const { return library_; }

 private:
  absl::StatusOr<std::vector<Edge>> ThroughNode(Node& node, std::span<const Edge> dys,
                                                const std::vector<bool>& wanted, Graph& graph);
  absl::StatusOr<std::vector<Edge>> ThroughComposition(const Node& node, std::span<const Edge> dys,
                                                       const std::vector<bool>& wanted,
                                                       Graph& graph);

  FunctionLibrary& library_;
  const bool follows_integers_;
  int nesting_ = 0;
  int64_t function_nodes_ = 0;
};

// Returns the gradients of the inputs of a call, an If or a Case. Only those that are `wanted` are
// sure to be present.
absl::StatusOr<std::vector<Edge>> DifferentiateCall(Differentiator& differentiator, Node& node,
                                                    std::span<const Edge> dys,
                                                    const std::vector<bool>& wanted, Graph& graph);
// Returns the gradients of a While's inputs, on the same terms as DifferentiateCall.
absl::StatusOr<std::vector<Edge>> DifferentiateLoop(Differentiator& differentiator, Node& node,
                                                    std::span<const Edge> dys,
                                                    const std::vector<bool>& wanted, Graph& graph);

// Zeros for the gradient of `x`. `dtype` is that of the variable, if `x` is a handle.
Edge ZeroGradient(GraphBuilder& builder, Edge x, DataType dtype);

// Makes each SymbolicGradient of the region a call, and returns whether there were any.
bool ExpandSymbolicGradients(Region& region, FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRADIENTS_DIFFERENTIATOR_H_

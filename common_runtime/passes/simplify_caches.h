#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SIMPLIFY_CACHES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SIMPLIFY_CACHES_H_

#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"

// A decoder writes one key and one value into each layer's cache on each iteration, but the ways in
// which models spell that would copy whole caches several times. These rewrites leave the write.
namespace runnel {

struct PassContext;

// Applies all the rewrites below to the region and to those nested in it. Returns whether any node
// was added, in which case there are sizes to fold.
bool SimplifyCaches(Region& region, const PassContext& context);

// What the rewrites of one region share.
struct CacheRewriter {
  // Gives the nodes that have been added since the last call their shapes.
  void InferNewNodes();
  const Shape& ShapeOf(const Edge& edge) const { return shapes[edge].shape; }
  GraphBuilder BuilderAt(const Node& origin) const { return {graph, ops, &origin}; }

  Graph& graph;
  const OpRegistry& ops;
  StaticShapes& shapes;
  // Only the nodes that the region had at first have their consumers listed.
  const std::vector<std::vector<Node*>> consumers;
  int inferred = graph.size();
};

// GPT-2 keeps a layer's keys and values in one tensor, takes them apart, appends the newest to
// each, and stacks them again. This rewrite stacks the newest key and value, and appends those to
// the whole.
void JoinWholeStack(Node& pack, CacheRewriter& rewriter);

// Hugging Face appends the newest key to the cache, reorders the beams, and slices the two apart
// again. This rewrite takes the parts from before the concatenation. It also moves a slice of a
// matmul's rows, such as the logits of a prompt's last token, to before the matmul.
void HoistSlice(Node& node, CacheRewriter& rewriter);

// To reorder beams, Hugging Face moves a cache's first axis to the end and back. This rewrite
// gathers along the original axis instead.
void GatherWithoutTransposes(Node& transpose, CacheRewriter& rewriter);

// Keras takes each layer's part out of one cache, updates the parts, and stacks them. This rewrite
// updates the whole cache directly.
void UpdateStackInPlace(Node& pack, CacheRewriter& rewriter);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SIMPLIFY_CACHES_H_

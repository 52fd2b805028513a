#include "common_runtime/passes/grow_caches_in_place.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "common_runtime/passes/operands.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/append_op.h"
#include "framework/ops/fused_calls.h"

namespace runnel {
namespace {

using ConsumerLists = std::vector<std::vector<Node*>>;

bool CanReadPart(const Node* node) { return IsFusedCall(node->op) || node->Is("Shape"); }

// Whether the loop variable at `index` is a cache that each iteration appends to, and that can grow
// in place.
bool Grows(const Node& loop, int index, const ConsumerLists& in_condition,
           const ConsumerLists& in_body) {
  const Region& body = *loop.regions[1];
  const Edge next = body.results()[index];
  Node *const join = next.node, *const cache = body.arguments[index];
  if (!join->Is("ConcatV2") || join->num_inputs() != 3 || join->inputs[0].node != cache ||
      join->inputs[1].node == cache || !kPlainTypes.contains(next.dtype()) ||
      ConstantValue(join->inputs[2]) == nullptr || ConstantValue(join->inputs[2])->rank() != 0)
    return false;
  int64_t reads = 0;
  for (const Node* consumer : in_body[join->id])
    reads += std::ranges::count(consumer->inputs, next);
  const std::vector<Node*>& users = in_body[cache->id];
  return reads == 1 &&
         std::ranges::any_of(users, [](const Node* user) { return user->Is(kAttentionOp); }) &&
         std::ranges::all_of(users,
                             [&](const Node* user) { return user == join || CanReadPart(user); }) &&
         std::ranges::all_of(in_condition[loop.regions[0]->arguments[index]->id], CanReadPart);
}

// Makes a fused call read only the part of `buffer` that has the shape `sizes`.
void ReadFilledPart(Node& call, const Edge& buffer, const Edge& sizes, Region& region,
                    const OpRegistry& ops) {
  if (call.Is("Shape") && call.inputs[0] == buffer)
    RewriteAsFusedCall(call, kShapeOfOp, {&call}, region, ops);
  const size_t index = std::ranges::find(call.inputs, buffer) - call.inputs.begin();
  if (!IsFusedCall(call.op) || index == call.inputs.size()) return;
  Region& definition = *call.regions[0];
  const std::vector<Node*> readers = definition.graph.nodes();
  const Edge whole = definition.arguments[index]->output();
  const Edge origin = AddArgument(definition, "origin", DataType::kInt32)->output();
  const Edge extent = AddArgument(definition, "sizes", DataType::kInt32)->output();
  const Edge part =
      GraphBuilder(definition.graph, ops, &call).Add("Slice", {whole, origin, extent});
  for (Node* reader : readers) std::ranges::replace(reader->inputs, whole, part);
  Prune(definition);
  call.inputs.push_back(GraphBuilder(region.graph, ops, &call).Add("ZerosLike", {sizes}));
  call.inputs.push_back(sizes);
  UpdateCallTypes(call);
}

// Gives one of a loop's functions the shape of a cache as a further argument, and returns that
// argument.
Edge PassSizes(Region& function, int index, const ConsumerLists& consumers, const OpRegistry& ops) {
  Node* const cache = function.arguments[index];
  const Edge sizes = AddArgument(function, cache->name + "/sizes", DataType::kInt32)->output();
  for (Node* user : consumers[cache->id])
    ReadFilledPart(*user, cache->output(), sizes, function, ops);
  return sizes;
}

void GrowInPlace(Node& loop, Region& region, const OpRegistry& ops) {
  Region &condition = *loop.regions[0], &body = *loop.regions[1];
  const ConsumerLists in_condition = Consumers(condition.graph), in_body = Consumers(body.graph);
  std::vector<int> caches;
  for (int index = 0; index < loop.num_inputs(); ++index) {
    if (Grows(loop, index, in_condition, in_body)) caches.push_back(index);
  }
  if (caches.empty()) return;
  const std::vector<Node*> others = region.graph.nodes();
  GraphBuilder builder(region.graph, ops, &loop);
  for (const int index : caches) {
    PassSizes(condition, index, in_condition, ops);
    const Edge sizes = PassSizes(body, index, in_body, ops);
    Node& join = *body.results()[index].node;
    GraphBuilder(body.graph, ops, &join)
        .Rewrite(join, kAppendOp, {join.inputs[0], sizes, join.inputs[1]},
                 {{"axis", ConstantValue(join.inputs[2])->IntAt(0)}});
    body.sink->inputs.push_back(join.output(1));
    loop.inputs.push_back(builder.Add("Shape", {loop.inputs[index]}));
    UpdateCallTypes(loop);
    const Edge last_sizes = loop.output(loop.num_outputs() - 1);
    const Edge filled = builder.Add(
        "Slice", {loop.output(index), builder.Add("ZerosLike", {last_sizes}), last_sizes});
    for (Node* other : others) std::ranges::replace(other->inputs, loop.output(index), filled);
  }
  Prune(condition);
  Prune(body);
}

}  // namespace

void GrowCachesInPlace(Region& region, const PassContext& context) {
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  for (Node* node : region.graph.nodes()) {
    const std::optional<CallLayout> layout = ExpandedCall(*node);
    if (layout.has_value() && layout->body == 1 && !conditional[node->id])
      GrowInPlace(*node, region, context.ops);
  }
}

}  // namespace runnel

#include "common_runtime/placement/place.h"

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/placement/assignment.h"
#include "common_runtime/placement/narrow_factors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/transfer_ops.h"
#include "framework/ops/value_ops.h"

namespace runnel {
namespace {

void InsertCopies(Region& region, const Assignment& assignment, const OpRegistry& ops) {
  absl::flat_hash_map<Edge, Edge> copies;
  for (Node* node : region.graph.nodes()) {
    const Assignment::Choice& choice = assignment.nodes.at(node);
    node->on_device = choice.on_device;
    for (int i = 0; i < node->num_inputs(); ++i) {
      const Edge source = node->inputs[i];
      if (choice.inputs[i] == Memory::kEither || choice.inputs[i] == assignment.MemoryOf(source))
        continue;
      // A value that nothing reads is as good in one memory as in the other.
      if (source.node->Is("FakeParam") && source.node->attrs[kUnreadAttr].boolean()) continue;
      Edge& copy = copies[source];
      if (copy.node == nullptr) {
        GraphBuilder builder(region.graph, ops, source.node);
        const bool is_weight = assignment.nodes.at(source.node).gives_weights;
        copy =
            choice.inputs[i] == Memory::kHost
                ? builder.Add(kCopyToHostOp, {source})
                : builder.Add(kCopyToDeviceOp, {source}, {{std::string(kIsWeightAttr), is_weight}});
        copy.node->on_device = true;
      }
      node->inputs[i] = copy;
    }
  }
}

// Makes each write wait for the device's checks. The host runs ahead of the device, and must not
// write state in a run that the device is about to fail.
void HoldEffects(Region& region, const OpRegistry& ops) {
  for (Node* node : region.graph.nodes()) {
    if (node->def == nullptr || node->def->effect != Effect::kWrites) continue;
    Node* wait = GraphBuilder(region.graph, ops, node).AddNode(kWaitForChecksOp, {});
    wait->on_device = true;
    ForEachSource(*node, [&](Node* source) {
      // A Switch is skipped, since a control edge cannot select one of its sides.
      if (!source->Is("Switch")) wait->AddControlInput(source);
    });
    node->AddControlInput(wait);
  }
}

}  // namespace

void Place(Region& region, const Device& device, const OpRegistry& ops) {
  if (device.accelerator == nullptr || !region.status.ok()) return;
  Assignment assignment = Assign(region, device);
  ForEachRegion(region, [&](Region& current) {
    if (!assignment.nodes.contains(current.sink)) return;
    NarrowFactors(current, assignment, ops);
    InsertCopies(current, assignment, ops);
    HoldEffects(current, ops);
    Prune(current);
  });
}

}  // namespace runnel

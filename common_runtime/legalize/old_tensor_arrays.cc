#include "common_runtime/legalize/old_tensor_arrays.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/strip.h"
#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"

namespace runnel {
namespace {

bool IsOld(const Node* node) {
  return node->op.starts_with("TensorArray") && node->status.ok() && node->def != nullptr &&
         node->def->effect != Effect::kOfCallees && !node->op.ends_with("V3") &&
         node->op != "TensorArrayGradWithShape" && node->inputs.size() == node->input_types.size();
}

void Upgrade(Node& node, GraphBuilder builder) {
  const std::vector<Edge> in = node.inputs;
  const auto constant = [&](int32_t value) { return builder.Constant(Tensor::Scalar(value)); };
  const auto up_to = [&](Edge count) {
    return builder.Add("Range", {constant(0), count, constant(1)});
  };
  if (node.Is("TensorArrayPack")) {
    Node* size = builder.AddNode("TensorArraySizeV3", in);
    size->control_inputs = node.control_inputs;
    builder.Rewrite(node, "TensorArrayGatherV3", {in[0], up_to(size->output()), in[1]}, node.attrs);
  } else if (node.Is("TensorArrayUnpack")) {
    const Edge rows =
        builder.Add("GatherV2", {builder.Add("Shape", {in[1]}), constant(0), constant(0)});
    builder.Rewrite(node, "TensorArrayScatterV3", {in[0], up_to(rows), in[1], in[2]}, node.attrs);
  } else {
    builder.Rewrite(node, std::string(absl::StripSuffix(node.op, "V2")) + "V3", in, node.attrs);
  }
}

// Retypes the nodes that only pass on the handle that `source` gives.
void CarryHandle(Node& source, const std::vector<std::vector<Node*>>& consumers,
                 const OpRegistry& ops) {
  constexpr auto kCarriers = std::to_array<std::string_view>(
      {"Enter", "Exit", "Identity", "Merge", "NextIteration", "Switch"});
  for (std::vector<Node*> pending = {&source}; !pending.empty();) {
    const Node* const from = pending.back();
    pending.pop_back();
    for (Node* node : consumers[from->id]) {
      const std::string op(absl::StripPrefix(node->op, "Ref"));
      if (!node->status.ok() || std::ranges::count(kCarriers, op) == 0 ||
          node->attrs["T"].type() != DataType::kString ||
          std::ranges::count(node->inputs, DataType::kResource, &Edge::dtype) == 0)
        continue;
      node->op = op;
      node->attrs.Set("T", DataType::kResource);
      Resolve(*node, ops.Find(op));
      pending.push_back(node);
    }
  }
}

}  // namespace

void UpgradeTensorArrays(Region& region, const OpRegistry& ops) {
  std::vector<Node*> old = region.graph.nodes();
  std::erase_if(old, [](const Node* node) { return !IsOld(node); });
  if (old.empty()) return;
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  for (Node* node : old) Upgrade(*node, GraphBuilder(region.graph, ops, node));
  for (Node* node : old) {
    if (node->Is("TensorArrayV3") || node->Is("TensorArrayGradV3"))
      CarryHandle(*node, consumers, ops);
  }
}

}  // namespace runnel

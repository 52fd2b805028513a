#include "kernels/contraction/fuse_epilogues.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "kernels/contraction/channel_steps.h"

namespace runnel {
namespace {

// Returns the consumer of `node` if the node has exactly one outgoing edge, and null otherwise.
Node* SoleConsumer(const Node& node, const std::vector<std::vector<Node*>>& consumers) {
  if (node.id >= std::ssize(consumers) || consumers[node.id].size() != 1) return nullptr;
  Node* consumer = consumers[node.id][0];
  for (const Edge& input : consumer->inputs) {
    if (input.node == &node) return input.index == 0 ? consumer : nullptr;
  }
  return nullptr;
}

bool UsesOnlyFirstOutput(const Node& node, const std::vector<std::vector<Node*>>& consumers) {
  return node.num_outputs() == 1 ||
         std::ranges::all_of(consumers[node.id], [&](const Node* consumer) {
           return std::ranges::none_of(consumer->inputs, [&](const Edge& input) {
             return input.node == &node && input.index != 0;
           });
         });
}

std::optional<Activation> ActivationOf(const Node& node) {
  if (node.Is(kActivationOp)) return Epilogue::FromAttrs(node.attrs).activation;
  for (const Activation activation : {Activation::kRelu, Activation::kRelu6, Activation::kLeakyRelu,
                                      Activation::kElu, Activation::kTanh, Activation::kSigmoid}) {
    if (node.Is(ActivationName(activation))) return activation;
  }
  return std::nullopt;
}

void Fuse(Node& contraction, const std::vector<std::vector<Node*>>& consumers,
          GraphBuilder builder) {
  Epilogue epilogue;
  std::vector<Edge> inputs = contraction.inputs;
  std::vector<Node*> controls;
  Node *last = &contraction, *next = SoleConsumer(contraction, consumers);
  const auto advance = [&] {
    controls.insert(controls.end(), last->control_inputs.begin(), last->control_inputs.end());
    // An absorbed node is disconnected, so that another contraction cannot fuse the same sum.
    if (last != &contraction) builder.RewriteAsIdentity(*last, {});
    last = next;
    next = SoleConsumer(*last, consumers);
  };
  ChannelSteps steps(contraction);
  while (next != nullptr && UsesOnlyFirstOutput(*next, consumers) && steps.Absorb(*next, *last))
    advance();
  steps.AddTo(epilogue, inputs, builder);
  if (next != nullptr && (next->Is("AddV2") || next->Is("Add"))) {
    // A constant term nearly always broadcasts, which the fused kernels are slow at.
    const Edge other = next->inputs[next->inputs[0].node == last ? 1 : 0];
    epilogue.has_residual = !other.node->Is("Const");
    if (epilogue.has_residual) {
      inputs.push_back(other);
      advance();
    }
  }
  if (const std::optional<Activation> activation =
          next == nullptr ? std::nullopt : ActivationOf(*next)) {
    epilogue.activation = *activation;
    epilogue.alpha = next->attrs["alpha"].real();
    advance();
  }
  if (last == &contraction) return;
  AttrMap attrs = contraction.attrs;
  epilogue.ToAttrs(attrs);
  builder.Rewrite(*last, WithEpilogue(contraction.op), inputs, attrs);
  last->name = contraction.name;
  last->function = contraction.function;
  last->AddControlInputs(controls);
}

}  // namespace

void FuseEpilogues(Region& region, const OpRegistry& ops) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  // The nodes are visited from last to first, so that the sum of two contractions fuses into the
  // later one. The earlier one can then run sooner and release its input.
  for (int id = region.graph.size() - 1; id >= 0; --id) {
    Node& node = *region.graph.node(id);
    if (node.num_outputs() == 1 && node.output_types[0] == DataType::kFloat32 &&
        ops.Find(WithEpilogue(node.op)) != nullptr) {
      Fuse(node, consumers, GraphBuilder(region.graph, ops, &node));
    }
  }
}

}  // namespace runnel

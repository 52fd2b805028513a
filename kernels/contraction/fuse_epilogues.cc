#include "kernels/contraction/fuse_epilogues.h"

#include <optional>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/weighted_ops.h"
#include "framework/graph_builder.h"
#include "framework/ops/epilogue_ops.h"

namespace runnel {
namespace {

std::optional<Activation> ActivationOf(const Node& node) {
  if (node.Is(kActivationOp)) return Epilogue::FromAttrs(node.attrs).activation;
  for (const Activation activation : {Activation::kRelu, Activation::kRelu6, Activation::kLeakyRelu,
                                      Activation::kElu, Activation::kTanh, Activation::kSigmoid}) {
    if (node.Is(ActivationName(activation))) return activation;
  }
  return std::nullopt;
}

void Fuse(Node& product, const std::vector<std::vector<Node*>>& consumers, GraphBuilder builder) {
  Epilogue epilogue;
  std::vector<Edge> inputs = product.inputs;
  std::vector<Node*> controls;
  Node *last = &product, *next = SoleConsumer(product, consumers);
  const auto advance = [&] {
    controls.insert(controls.end(), last->control_inputs.begin(), last->control_inputs.end());
    // What has been absorbed must not look to another product like a sum that is free to take.
    if (last != &product) builder.RewriteAsIdentity(*last, {});
    last = next;
    next = SoleConsumer(*last, consumers);
  };
  if (next != nullptr && next->Is("BiasAdd") && next->inputs[0].node == last &&
      next->attrs["data_format"].text() == "NHWC") {
    epilogue.has_bias = true;
    inputs.push_back(next->inputs[1]);
    advance();
  }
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
  if (last == &product) return;
  AttrMap attrs = product.attrs;
  epilogue.ToAttrs(attrs);
  builder.Rewrite(*last, WithEpilogue(product.op), inputs, attrs);
  last->name = product.name;
  last->function = product.function;
  last->AddControlInputs(controls);
}

}  // namespace

void FuseEpilogues(Region& region, const OpRegistry& ops) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  // Last first, so that a sum of two products joins the later one, and the earlier is free to run
  // and let go of its input.
  for (int id = region.graph.size() - 1; id >= 0; --id) {
    Node& node = *region.graph.node(id);
    if (node.num_outputs() == 1 && node.output_types[0] == DataType::kFloat32 &&
        ops.Find(WithEpilogue(node.op)) != nullptr) {
      Fuse(node, consumers, GraphBuilder(region.graph, ops, &node));
    }
  }
}

}  // namespace runnel

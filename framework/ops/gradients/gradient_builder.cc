#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {

GradientBuilder::GradientBuilder(Graph& graph, const OpRegistry& ops, Node& node,
                                 std::span<const Edge> dys)
    : GraphBuilder(graph, ops, &node),
      registry_(ops),
      node_(node),
      dys_(dys.begin(), dys.end()),
      gradients_(node.num_inputs()) {}

Term GradientBuilder::dy(int output) {
  return {*this, has_dy(output) ? dys_[output] : Add("ZerosLike", {node_.output(output)})};
}

Node* GradientBuilder::AddNodeLike(std::string_view op, std::vector<Edge> inputs) {
  const OpDef* def = registry_.Find(op);
  AttrMap attrs;
  for (const auto& [name, value] : node_.attrs) {
    if (def != nullptr && def->FindAttr(name) != nullptr) attrs.Set(name, value);
  }
  return AddNode(op, std::move(inputs), std::move(attrs));
}

Term GradientBuilder::AddLike(std::string_view op, std::vector<Edge> inputs) {
  return {*this, AddNodeLike(op, std::move(inputs))->output()};
}

void GradientBuilder::SetBroadcast(int input, Term gradient) {
  Set(input, SumToShape(*this, gradient, ShapeOf(this->input(input))));
}

Term SumToShape(GraphBuilder& builder, Term x, Term shape) {
  const Edge axes = builder.Add("BroadcastGradientArgs", {shape, ShapeOf(x)});
  return x.Apply("Sum", {axes}).Apply("Reshape", {shape});
}

}  // namespace runnel

#include "framework/graph/graph_builder.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/graph/infer_attrs.h"
#include "framework/graph/resolve.h"

namespace runnel {
namespace {

std::vector<GivenArgument> GroupInputs(const OpDef& def, const Node& node) {
  // An op has at most one list among its inputs, or else lists of equal length.
  int lists = 0;
  for (const ArgDef& arg : def.inputs)
    lists += arg.number_attr.empty() && arg.type_list_attr.empty() ? 0 : 1;
  const int list_length =
      lists == 0 ? 0 : (node.num_inputs() - static_cast<int>(def.inputs.size())) / lists + 1;
  std::vector<GivenArgument> arguments;
  int next = 0;
  for (const ArgDef& arg : def.inputs) {
    const bool is_list = !arg.number_attr.empty() || !arg.type_list_attr.empty();
    const int end = next + (is_list ? list_length : 1);
    if (end > node.num_inputs()) break;
    arguments.push_back({is_list, {}});
    for (; next < end; ++next) arguments.back().types.push_back(node.inputs[next].dtype());
  }
  return arguments;
}

}  // namespace

Node* GraphBuilder::AddNode(std::string_view op, std::vector<Edge> inputs, AttrMap attrs) {
  Node* node = graph_.Add(origin_ == nullptr ? absl::StrCat(op, "_", graph_.size())
                                             : absl::StrCat(origin_->name, "/", op),
                          "");
  if (origin_ != nullptr) node->function = origin_->function;
  Rewrite(*node, op, std::move(inputs), std::move(attrs));
  return node;
}

Edge GraphBuilder::Add(std::string_view op, std::vector<Edge> inputs, AttrMap attrs) {
  return AddNode(op, std::move(inputs), std::move(attrs))->output();
}

Edge GraphBuilder::Constant(const Tensor& value) { return Constant(Literal::Of(value)); }

Edge GraphBuilder::Constant(const Literal& value) {
  return Add("Const", {}, {{"dtype", value.values.dtype()}, {"value", value}});
}

void GraphBuilder::Rewrite(Node& node, std::string_view op, std::vector<Edge> inputs,
                           AttrMap attrs) {
  const OpDef* def = ops_.Find(op);
  node.op = std::string(op);
  node.inputs = std::move(inputs);
  node.attrs = std::move(attrs);
  node.regions.clear();
  if (def != nullptr) {
    for (const auto& [name, value] : InferAttrs(*def, GroupInputs(*def, node)))
      node.attrs.Set(name, value);
  }
  Resolve(node, def);
}

void GraphBuilder::RewriteAsIdentity(Node& node, std::vector<Edge> values) {
  const std::string_view op = values.empty()       ? "NoOp"
                              : values.size() == 1 ? "Identity"
                                                   : "IdentityN";
  Rewrite(node, op, std::move(values));
}

void GraphBuilder::RewriteAsConstant(Node& node, const Tensor& value) {
  RewriteAsConstant(node, Literal::Of(value));
}

void GraphBuilder::RewriteAsConstant(Node& node, const Literal& value) {
  Rewrite(node, "Const", {}, {{"dtype", value.values.dtype()}, {"value", value}});
}

const Literal* ConstantLiteral(const Edge& edge) {
  if (!edge.node->Is("Const") || !edge.node->control_inputs.empty()) return nullptr;
  const Literal& literal = edge.node->attrs["value"].literal();
  const bool is_complete = literal.weight != nullptr || literal.values.shape() == literal.shape;
  return is_complete && literal.values.dtype() == edge.dtype() ? &literal : nullptr;
}

const Tensor* ConstantValue(const Edge& edge) {
  const Literal* literal = ConstantLiteral(edge);
  return literal != nullptr && literal->weight == nullptr ? &literal->values : nullptr;
}

}  // namespace runnel

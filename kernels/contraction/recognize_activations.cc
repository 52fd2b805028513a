#include "kernels/contraction/recognize_activations.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"

namespace runnel {
namespace {

std::optional<double> ScalarOf(const Edge& edge) {
  const Tensor* value = ConstantValue(edge);
  if (value == nullptr || value->rank() != 0 || value->dtype() != DataType::kFloat32)
    return std::nullopt;
  return value->scalar<float>();
}

bool Near(double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(b); }

// A Product flattens a tree of multiplications into a constant and a list of factors, so that their
// grouping does not matter.
struct Product {
  explicit Product(const Edge& edge) { Add(edge, kMaxDepth); }

  bool Is(double constant, const std::vector<Edge>& wanted) const {
    return Near(scale, constant) && factors == wanted;
  }

  double scale = 1;
  std::vector<Edge> factors;

 private:
  static constexpr int kMaxDepth = 3;

  void Add(const Edge& edge, int depth) {
    const Node& node = *edge.node;
    const bool opens = depth > 0 && (node.control_inputs.empty() || depth == kMaxDepth);
    if (const std::optional<double> constant = ScalarOf(edge)) {
      scale *= *constant;
    } else if (opens && node.Is("Mul")) {
      Add(node.inputs[0], depth - 1);
      Add(node.inputs[1], depth - 1);
    } else if (opens && node.Is("Neg")) {
      scale = -scale;
      Add(node.inputs[0], depth - 1);
    } else if (opens && node.Is("RealDiv") && ScalarOf(node.inputs[1]).has_value()) {
      scale /= ScalarOf(node.inputs[1]).value_or(1);
      Add(node.inputs[0], depth - 1);
    } else if (opens && node.Is("Pow") && ScalarOf(node.inputs[1]) == 3) {
      factors.insert(factors.end(), 3, node.inputs[0]);
    } else {
      factors.push_back(edge);
    }
  }
};

// Returns the input of `edge`'s node, if that node is a plain `op`.
std::optional<Edge> Under(const std::optional<Edge>& edge, std::string_view op) {
  if (!edge.has_value() || !edge->node->Is(op) || !edge->node->control_inputs.empty())
    return std::nullopt;
  return edge->node->inputs[0];
}

// If `edge` is a sum in which one term satisfies `is_known`, returns the other term.
template <typename Predicate>
std::optional<Edge> OtherTerm(const Edge& edge, Predicate is_known) {
  if (!Under(edge, "AddV2").has_value() && !Under(edge, "Add").has_value()) return std::nullopt;
  const std::vector<Edge>& terms = edge.node->inputs;
  return is_known(terms[0])   ? terms[1]
         : is_known(terms[1]) ? std::optional(terms[0])
                              : std::nullopt;
}

bool IsScaled(const std::optional<Edge>& edge, double scale, const Edge& x) {
  return edge.has_value() && Product(*edge).Is(scale, {x});
}

// Returns the activation that `scale * x * gate` computes, if any.
Activation Recognize(double scale, const Edge& x, const Edge& gate) {
  constexpr double kRootHalf = 0.7071067811865476, kRootTwoOverPi = 0.7978845608028654,
                   kCubic = 0.044715;
  if (Near(scale, 1) && IsScaled(Under(gate, "Sigmoid"), 1, x)) return Activation::kSwish;
  if (!Near(scale, 0.5)) return Activation::kNone;
  const std::optional<Edge> odd =
      OtherTerm(gate, [](const Edge& term) { return ScalarOf(term) == 1; });
  if (IsScaled(Under(gate, "Erfc"), -kRootHalf, x) || IsScaled(Under(odd, "Erf"), kRootHalf, x))
    return Activation::kGelu;
  const std::optional<Edge> argument = Under(odd, "Tanh");
  if (!argument.has_value()) return Activation::kNone;
  const Product inner(*argument);
  if (!Near(inner.scale, kRootTwoOverPi) || inner.factors.size() != 1) return Activation::kNone;
  const std::optional<Edge> cubic =
      OtherTerm(inner.factors[0], [&](const Edge& term) { return term == x; });
  return cubic.has_value() && Product(*cubic).Is(kCubic, {x, x, x}) ? Activation::kGeluTanh
                                                                    : Activation::kNone;
}

}  // namespace

void RecognizeActivations(Region& region, const OpRegistry& ops) {
  for (int id = region.graph.size() - 1; id >= 0; --id) {
    Node& node = *region.graph.node(id);
    if (!node.Is("Mul") || node.output_types[0] != DataType::kFloat32) continue;
    const Product product(node.output());
    for (size_t i = 0; product.factors.size() == 2 && i < 2 && node.Is("Mul"); ++i) {
      const Activation activation =
          Recognize(product.scale, product.factors[i], product.factors[1 - i]);
      if (activation == Activation::kNone) continue;
      GraphBuilder(region.graph, ops, &node)
          .Rewrite(node, kActivationOp, {product.factors[i]},
                   {{"activation", std::string(ActivationName(activation))}});
    }
  }
}

}  // namespace runnel

#include "common_runtime/passes/rescue_formulas.h"

#include <algorithm>
#include <complex>
#include <string_view>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/operand_source.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/primitives.h"

namespace runnel {
namespace {

// Whether `edge` is a real or complex constant whose elements all equal `number`.
bool IsAll(const Edge& edge, float number) {
  const Tensor* value = ConstantValue(edge);
  if (value == nullptr) return false;
  const auto all_equal = [&]<typename T>(T wanted) {
    return std::ranges::all_of(value->flat<T>(), [&](const T& x) { return x == wanted; });
  };
  switch (value->dtype()) {
    case DataType::kFloat32:
      return all_equal(number);
    case DataType::kFloat64:
      return all_equal(double{number});
    case DataType::kComplex64:
      return all_equal(std::complex<float>(number));
    case DataType::kComplex128:
      return all_equal(std::complex<double>(number));
    default:
      return false;
  }
}

bool IsReciprocal(const Node& node) {
  return (node.Is("Reciprocal") || node.Is("Inv")) && kFloatTypes.contains(node.output_types[0]);
}

class Rescuer {
 public:
  Rescuer(Node& node, const std::vector<std::vector<Node*>>& consumers, GraphBuilder builder)
      : node_(node), source_(OperandSource::Of(node.inputs[0], consumers)), builder_(builder) {}

  void Run() {
    const Node& inner = *source_.node;
    if (node_.Is("Log")) {
      // TensorFlow leaves the logarithm of a softmax that has other uses.
      if (inner.Is("Softmax") && !source_.is_shared) return Bypass("LogSoftmax", inner.inputs[0]);
      for (int i = 0; i < 2 && (inner.Is("AddV2") || inner.Is("Add")); ++i) {
        if (IsAll(inner.inputs[i], 1))
          return Bypass("Log1p", BroadcastWith(inner.inputs[1 - i], inner.inputs[i]));
      }
    } else if (node_.Is("Sub")) {
      if (inner.Is("Exp") && IsAll(node_.inputs[1], 1))
        Bypass("Expm1", BroadcastWith(inner.inputs[0], node_.inputs[1]));
    } else if (node_.Is("Pow")) {
      const Edge exponent = node_.inputs[1];
      const bool is_half = IsAll(exponent, 0.5F);
      if ((is_half || IsAll(exponent, -0.5F)) && kFloatTypes.contains(exponent.dtype()) &&
          ConstantValue(exponent)->rank() == 0)
        builder_.Rewrite(node_, is_half ? "Sqrt" : "Rsqrt", {node_.inputs[0]});
    } else if (IsReciprocal(node_) && IsReciprocal(inner)) {
      Bypass("Identity", inner.inputs[0]);
    }
  }

 private:
  // Multiplying by ones keeps the values, and gives the shape or the error that the original sum
  // would.
  Edge BroadcastWith(const Edge& x, const Edge& ones) {
    return ConstantValue(ones)->rank() == 0 ? x : builder_.Add("Mul", {x, ones});
  }

  void Bypass(std::string_view op, const Edge& x) {
    node_.AddControlInputs(source_.controls);
    builder_.Rewrite(node_, op, {x});
  }

  Node& node_;
  const OperandSource source_;
  GraphBuilder builder_;
};

}  // namespace

void RescueFormulas(Region& region, const PassContext& context) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  for (Node* node : region.graph.nodes()) {
    if (node->attrs[xla::kAsWrittenAttr].boolean()) continue;
    if (node->Is("Log") || node->Is("Sub") || node->Is("Pow") || IsReciprocal(*node))
      Rescuer(*node, consumers, GraphBuilder(region.graph, context.ops, node)).Run();
  }
}

}  // namespace runnel

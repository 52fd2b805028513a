#include "common_runtime/passes/fold_batch_norm.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/weighted_ops.h"
#include "framework/graph_builder.h"

namespace runnel {
namespace {

// x * scale + shift, for each channel.
struct Affine {
  explicit Affine(int64_t channels) : scale(channels, 1.0), shift(channels, 0.0) {}

  template <typename Scale, typename Shift>
  void Then(Scale next_scale, Shift next_shift) {
    for (size_t c = 0; c < scale.size(); ++c) {
      scale[c] *= next_scale(c);
      shift[c] = shift[c] * next_scale(c) + next_shift(c);
    }
  }
  bool IsFinite() const {
    const auto finite = [](double value) { return std::isfinite(static_cast<float>(value)); };
    return std::ranges::all_of(scale, finite) && std::ranges::all_of(shift, finite);
  }

  std::vector<double> scale, shift;
};

// A constant with one value for each channel, or one for all, that adds no axis to the product.
struct PerChannel {
  static std::optional<PerChannel> Of(const Edge& edge, const WeightedOp& op, bool must_be_vector) {
    const Tensor* value = ConstantValue(edge);
    if (value == nullptr || value->dtype() != DataType::kFloat32 ||
        value->rank() > op.least_output_rank)
      return std::nullopt;
    const bool fits = must_be_vector ? value->shape() == Shape{op.channels}
                                     : value->size() == 1 || (value->size() == op.channels &&
                                                              value->shape().back() == op.channels);
    return fits ? std::optional(PerChannel{value}) : std::nullopt;
  }
  double operator()(size_t channel) const {
    return values->data<float>()[values->size() == 1 ? 0 : channel];
  }

  const Tensor* values;
};

double One(size_t /*channel*/) { return 1; }
double Zero(size_t /*channel*/) { return 0; }

bool AbsorbBatchNorm(const Node& node, const WeightedOp& op, Affine& affine) {
  const std::string& format = node.attrs["data_format"].text();
  if (node.attrs["is_training"].boolean() || !format.ends_with('C') ||
      std::ssize(format) != op.least_output_rank)
    return false;
  std::vector<PerChannel> inputs;
  for (int i = 1; i < 5; ++i) {
    if (const auto input = PerChannel::Of(node.inputs[i], op, true)) inputs.push_back(*input);
  }
  if (inputs.size() != 4) return false;
  const double epsilon = node.attrs["epsilon"].real();
  const auto scale = [&](size_t c) { return inputs[0](c) / std::sqrt(inputs[3](c) + epsilon); };
  affine.Then(scale, [&](size_t c) { return inputs[1](c) - inputs[2](c) * scale(c); });
  return true;
}

// Extends `affine` by `node`, which consumes `source`, if it can.
bool Absorb(const Node& node, const Node& source, const WeightedOp& op, Affine& affine) {
  const bool is_first = node.inputs[0].node == &source;
  if (node.op.starts_with("FusedBatchNorm")) return is_first && AbsorbBatchNorm(node, op, affine);
  if (node.num_inputs() != 2) return false;
  const std::optional<PerChannel> other =
      PerChannel::Of(node.inputs[is_first ? 1 : 0], op, node.Is("BiasAdd"));
  if (!other.has_value()) return false;
  if (node.Is("Add") || node.Is("AddV2") ||
      (node.Is("BiasAdd") && is_first && node.attrs["data_format"].text() == "NHWC")) {
    affine.Then(One, *other);
  } else if (node.Is("Sub") && is_first) {
    affine.Then(One, [&](size_t c) { return -(*other)(c); });
  } else if (node.Is("Mul")) {
    affine.Then(*other, Zero);
  } else if (node.Is("RealDiv") && is_first) {
    affine.Then([&](size_t c) { return 1 / (*other)(c); }, Zero);
  } else {
    return false;
  }
  return true;
}

absl::StatusOr<Tensor> ScaleWeights(const WeightedOp& op, const std::vector<double>& exact) {
  absl::StatusOr<Tensor> scaled = Tensor::Allocate(DataType::kFloat32, op.weights->shape());
  if (!scaled.ok()) return scaled;
  const std::vector<float> scale(exact.begin(), exact.end());
  const int64_t columns = op.channels_lead ? op.weights->size() / op.channels : op.channels;
  const float* from = op.weights->data<float>();
  float* to = scaled->data<float>();
  for (int64_t row = 0; row < op.weights->size() / columns; ++row, from += columns, to += columns) {
    for (int64_t column = 0; column < columns; ++column)
      to[column] = from[column] * scale[op.channels_lead ? row : column];
  }
  return scaled;
}

bool UsesOnlyFirstOutput(const Node& node, const std::vector<std::vector<Node*>>& consumers) {
  return std::ranges::all_of(consumers[node.id], [&](const Node* consumer) {
    return std::ranges::none_of(consumer->inputs, [&](const Edge& input) {
      return input.node == &node && input.index != 0;
    });
  });
}

}  // namespace

void FoldBatchNorm(Region& region, const PassContext& context) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  for (Node* node : region.graph.nodes()) {
    const std::optional<WeightedOp> op = WeightedOp::Of(*node);
    if (!op.has_value()) continue;
    Affine affine(op->channels);
    Node* last = node;
    std::vector<Node*> controls;
    for (Node* next = SoleConsumer(*last, consumers);
         next != nullptr && UsesOnlyFirstOutput(*next, consumers);
         next = SoleConsumer(*last, consumers)) {
      Affine extended = affine;
      if (!Absorb(*next, *last, *op, extended) || !extended.IsFinite()) break;
      affine = std::move(extended);
      controls.insert(controls.end(), next->control_inputs.begin(), next->control_inputs.end());
      last = next;
    }
    absl::StatusOr<Tensor> bias = Tensor::Allocate(DataType::kFloat32, {op->channels});
    if (last == node || !bias.ok()) continue;
    std::ranges::copy(affine.shift, bias->data<float>());
    GraphBuilder builder(region.graph, context.ops, last);
    if (std::ranges::count(affine.scale, 1.0) != op->channels) {
      const absl::StatusOr<Tensor> weights = ScaleWeights(*op, affine.scale);
      if (!weights.ok()) continue;
      node->inputs[1] = builder.Constant(*weights);
    }
    builder.Rewrite(*last, "BiasAdd", {node->output(), builder.Constant(*bias)});
    last->AddControlInputs(controls);
  }
}

}  // namespace runnel

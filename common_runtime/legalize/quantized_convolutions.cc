#include "common_runtime/legalize/quantized_convolutions.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/xla_dimensions.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/quantized/integer_convolution.h"

namespace runnel {
namespace {

// The permutations that take the input and the kernel to channels last, and the output back.
struct Permutations {
  Edge input, kernel, output;
};

// Without dimension numbers, the spatial axes come last, however many there are.
Permutations ForDefaultAxes(Edge input, GraphBuilder& builder) {
  const auto scalar = [&](int32_t value) { return builder.Constant(Tensor::Scalar(value)); };
  const auto list = [&](int32_t value) { return builder.Constant(Tensor::Of({1}, {value})); };
  const auto join = [&](Edge a, Edge b, Edge c) {
    return builder.Add("ConcatV2", {a, b, c, scalar(0)});
  };
  const Edge rank = builder.Add("Rank", {input});
  const Edge spatial = builder.Add("Range", {scalar(2), rank, scalar(1)});
  const Edge to_last = join(list(0), spatial, list(1));
  return {to_last, join(spatial, list(1), list(0)), builder.Add("InvertPermutation", {to_last})};
}

absl::StatusOr<Permutations> ForAxes(const xla::ConvolutionSpec& spec, GraphBuilder& builder) {
  std::vector<Edge> orders;
  for (const Ints& axes : {spec.input_axes, spec.kernel_axes, spec.output_axes}) {
    ASSIGN_OR_RETURN(Tensor order, Tensor::Allocate(DataType::kInt64, {std::ssize(axes)}));
    std::ranges::copy(axes, order.data<int64_t>());
    orders.push_back(builder.Constant(order));
  }
  return Permutations{orders[0], orders[1], builder.Add("InvertPermutation", {orders[2]})};
}

absl::Status Transpose(Node& node, GraphBuilder builder) {
  ASSIGN_OR_RETURN(const xla::ConvolutionSpec spec,
                   ParseQuantizedConvolutionAxes(node.attrs["dimension_numbers"].text()));
  const bool is_default = spec.input_axes.size() == 2;
  for (const auto& [name, features] :
       {std::pair{"rhs_quantization_axis", is_default ? 0 : spec.kernel_axes.back()},
        std::pair{"output_quantization_axis", is_default ? 1 : spec.output_axes.back()}}) {
    const AttrValue* axis = node.attrs.Find(name);
    if (axis != nullptr && axis->integer() != -1 && axis->integer() != features)
      return InvalidArgument("%s must be -1 or %d, the axis of the output features", name,
                             features);
  }
  ASSIGN_OR_RETURN(const Permutations orders,
                   is_default ? ForDefaultAxes(node.inputs[0], builder) : ForAxes(spec, builder));
  std::vector<Edge> inputs = node.inputs;
  inputs[0] = builder.Add("Transpose", {inputs[0], orders.input});
  inputs[1] = builder.Add("Transpose", {inputs[1], orders.kernel});
  const Edge result = builder.Add(absl::StrCat(kChannelsLastPrefix, node.op), inputs, node.attrs);
  builder.Rewrite(node, "Transpose", {result, orders.output});
  return absl::OkStatus();
}

}  // namespace

void TransposeQuantizedConvolutions(Region& region, const OpRegistry& ops) {
  for (Node* node : region.graph.nodes()) {
    if (node->Is("UniformQuantizedConvolution") || node->Is("UniformQuantizedConvolutionHybrid"))
      node->status.Update(Transpose(*node, GraphBuilder(region.graph, ops, node)));
  }
}

}  // namespace runnel

#include "common_runtime/passes/fold_space_to_batch.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/calls.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

// Returns the elements of `edge` if it is a constant of that shape, and otherwise none.
Ints ConstantInts(const Edge& edge, const Shape& shape) {
  const Tensor* value = ConstantValue(edge);
  return value != nullptr && value->shape() == shape ? value->ToInts() : Ints();
}

bool IsPlainConvolution(const Node& node) {
  const auto all_ones = [&](std::string_view name) {
    return std::ranges::count(node.attrs[name].integers(), 1) == 4;
  };
  return (node.Is("Conv2D") || node.Is("DepthwiseConv2dNative")) &&
         node.attrs["padding"].text() == "VALID" && all_ones("strides") && all_ones("dilations");
}

bool EndsPattern(const Node* node) {
  return node->Is("BatchToSpaceND") && IsPlainConvolution(*node->inputs[0].node) &&
         node->inputs[0].node->inputs[0].node->Is("SpaceToBatchND");
}

void Fold(Node& to_space, const StaticShapes& shapes, GraphBuilder builder) {
  const Node& convolution = *to_space.inputs[0].node;
  const Node& to_batch = *convolution.inputs[0].node;
  const Ints block = ConstantInts(to_batch.inputs[1], {2}),
             pads = ConstantInts(to_batch.inputs[2], {2, 2}),
             crops = ConstantInts(to_space.inputs[2], {2, 2});
  const Shape& output = shapes[to_space.output()].shape;
  if (block.empty() || pads.empty() || crops.empty() ||
      ConstantInts(to_space.inputs[1], {2}) != block)
    return;
  if (output.rank() != 4 || output.Elements(1, 3) <= 0) return;
  std::vector<int64_t> padding(8, 0);
  for (int i = 0; i < 4; ++i) padding[2 + i] = pads[i] - crops[i];
  if (std::ranges::min(padding) < 0) return;
  AttrMap attrs = convolution.attrs;
  attrs.Set("padding", "EXPLICIT");
  attrs.Set("explicit_paddings", padding);
  attrs.Set("dilations", std::vector<int64_t>{1, block[0], block[1], 1});
  to_space.AddControlInputs(to_batch.control_inputs);
  to_space.AddControlInputs(convolution.control_inputs);
  builder.Rewrite(to_space, convolution.op, {to_batch.inputs[0], convolution.inputs[1]}, attrs);
}

}  // namespace

void FoldSpaceToBatch(Region& region, const PassContext& context) {
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  ForEachRegion(region, [&](Region& current) {
    for (Node* node : current.graph.nodes()) {
      if (!EndsPattern(node)) continue;
      if (!shapes.Knows(*node)) shapes.Infer(region);
      Fold(*node, shapes, GraphBuilder(current.graph, context.ops, node));
    }
  });
}

}  // namespace runnel

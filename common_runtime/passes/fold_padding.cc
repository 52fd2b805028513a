#include "common_runtime/passes/fold_padding.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "framework/graph/graph_builder.h"

namespace runnel {

void FoldPadding(Region& region, const PassContext& /*context*/) {
  for (Node* node : region.graph.nodes()) {
    if (!(node->Is("Conv2D") || node->Is("DepthwiseConv2dNative")) ||
        node->attrs["padding"].text() != "VALID")
      continue;
    const Node& pad = *node->inputs[0].node;
    const Tensor* paddings = pad.Is("Pad") ? ConstantValue(pad.inputs[1]) : nullptr;
    if (paddings == nullptr || paddings->shape() != Shape{4, 2} ||
        !node->attrs["explicit_paddings"].integers().empty())
      continue;
    const Ints sizes = paddings->ToInts();
    const auto is_ordinary = [](int64_t size) {
      return size >= 0 && size <= std::numeric_limits<int16_t>::max();
    };
    if (!std::ranges::all_of(sizes, is_ordinary) || sizes[0] + sizes[1] + sizes[6] + sizes[7] != 0)
      continue;
    node->attrs.Set("padding", "EXPLICIT");
    node->attrs.Set("explicit_paddings", std::vector<int64_t>(sizes.begin(), sizes.end()));
    node->AddControlInputs(pad.control_inputs);
    node->inputs[0] = pad.inputs[0];
  }
}

}  // namespace runnel

#include <limits>
#include <string_view>
#include <vector>

#include "absl/strings/strip.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/gradients/family.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

// The gradient passes straight through within the range, and goes to the nearer bound outside it.
void ComposeFakeQuantGrad(Composer& c, std::string_view shapes) {
  const std::vector<Edge>& inputs = c.node().inputs;
  const Term dy(c, Matched(c, shapes, inputs)), x(c, inputs[1]);
  const std::vector<Edge> bounds(inputs.begin() + 2, inputs.end());
  // The forward op nudges the bounds, so applying it to the two infinities yields the nudged
  // bounds.
  const Term infinity =
      (bounds.empty() ? x.Number(0) : Term(c, bounds[0])) + std::numeric_limits<double>::infinity();
  const std::string_view forward = absl::StripSuffix(c.node().op, "Gradient");
  const Term low = (-infinity).Apply(forward, bounds, c.node().attrs),
             high = infinity.Apply(forward, bounds, c.node().attrs);
  const Term has_range = low < high;
  const Term below = has_range.Apply("LogicalAnd", {x < low}),
             above = has_range.Apply("LogicalAnd", {x > high});

  std::vector<Edge> outputs = {Mask(dy, below.Apply("LogicalOr", {above}).Apply("LogicalNot"))};
  if (!bounds.empty()) {
    const Term leading_axes = Range(c, 0, x.Apply("Rank") - low.Apply("Rank"));
    for (const Term& outside : {below, above})
      outputs.push_back(Mask(dy, outside).Apply("Sum", {leading_axes}));
  }
  c.SetOutputs(outputs);
}

}  // namespace

void DefineQuantizationGradients(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Attrs({"num_bits: int = 8", "narrow_range: bool = false"});
  };
  constexpr std::string_view kWithBounds =
      "(gradients: float32, inputs: float32, min: float32, max: float32) -> (backprops_wrt_input: "
      "float32, backprop_wrt_min: float32, backprop_wrt_max: float32)";
  define("FakeQuantWithMinMaxArgsGradient",
         "(gradients: float32, inputs: float32) -> (backprops: float32)")
      .Attrs({"min: float = -6", "max: float = 6"})
      .ComposedBy([](Composer& c) { ComposeFakeQuantGrad(c, "*,*"); });
  define("FakeQuantWithMinMaxVarsGradient", kWithBounds).ComposedBy([](Composer& c) {
    ComposeFakeQuantGrad(c, "*,*,,");
  });
  define("FakeQuantWithMinMaxVarsPerChannelGradient", kWithBounds).ComposedBy([](Composer& c) {
    ComposeFakeQuantGrad(c, "*c,*c,c,c");
  });
}

}  // namespace runnel

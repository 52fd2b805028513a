// The gradients of pooling, normalization, resizing and fake quantization, which have ops of their
// own.
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

std::string GradOp(const GradientBuilder& g) { return g.node().op + "Grad"; }

// Returns the name of the gradient op, in which "Grad" precedes the version, as in MaxPoolGradV2.
std::string VersionedGradOp(const GradientBuilder& g) {
  std::string op = g.node().op;
  return op.insert(std::min(op.find('V'), op.size()), "Grad");
}

void MaxPoolGradient(GradientBuilder& g) {
  std::vector<Edge> inputs = g.node().inputs;
  inputs.insert(inputs.begin() + 1, {g.output(), g.dy()});
  g.Set(0, g.AddLike(VersionedGradOp(g), inputs));
}

void DefinePooling(OpRegistry& ops) {
  SetGradient(ops, {"MaxPool", "MaxPoolV2", "MaxPool3D"}, MaxPoolGradient);
  SetGradient(ops, {"MaxPoolGrad", "MaxPool3DGrad"}, [](GradientBuilder& g) {
    if (g.attr("padding").text() == "EXPLICIT")
      return g.Refuse(NotFound("it has no gradient with explicit paddings"));
    g.Set(2, g.AddLike(GradOp(g), {g.input(0), g.input(1), g.dy()}));
  });
  SetGradient(ops, {"AvgPool", "AvgPool3D"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(GradOp(g), {ShapeOf(g.input(0)), g.dy()}));
  });
  SetGradient(ops, {"AvgPoolGrad", "AvgPool3DGrad"}, [](GradientBuilder& g) {
    g.Set(1, g.AddLike(g.node().Is("AvgPoolGrad") ? "AvgPool" : "AvgPool3D", {g.dy()}));
  });
  SetGradient(ops, {"FractionalAvgPool"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(GradOp(g),
                       {ShapeOf(g.input(0), DataType::kInt64), g.dy(), g.output(1), g.output(2)}));
  });
  SetGradient(ops, {"FractionalMaxPool"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(GradOp(g), {g.input(0), g.output(), g.dy(), g.output(1), g.output(2)}));
  });
}

void CropGradient(GradientBuilder& g) {
  const Term image = g.input(0), boxes = g.input(1), sources = g.input(2);
  g.Set(0, g.AddLike("CropAndResizeGradImage", {g.dy(), boxes, sources, ShapeOf(image)}));
  // The nearest pixel does not change with a small move of its box.
  g.Set(1, g.attr("method").text() == "nearest"
               ? boxes.Apply("ZerosLike")
               : g.AddLike("CropAndResizeGradBoxes", {g.dy(), image, boxes, sources}));
}

void BatchNormGradient(GradientBuilder& g) {
  for (int i = 1; i < g.node().num_outputs(); ++i) {
    if (g.has_dy(i)) return g.Refuse(NotFound("only its first output has a gradient"));
  }
  const bool is_training = g.attr("is_training").boolean();
  const Term scale = g.input(1), variance = is_training ? g.output(4) : g.input(4);
  std::vector<Edge> inputs = {g.dy(), g.input(0), scale, is_training ? g.output(3) : g.input(3),
                              variance};
  if (g.node().Is("FusedBatchNormV3")) inputs.push_back(g.output(5));
  Node* const gradients = g.AddNodeLike(VersionedGradOp(g), inputs);
  for (int i = 0; i < 3; ++i) g.Set(i, gradients->output(i));
  if (is_training) return;
  const Term precision = (variance + g.attr("epsilon").real()).Apply("Rsqrt");
  g.Set(3, -scale * precision * Term(g, gradients->output(2)));
  g.Set(4, -0.5 * scale * precision * precision * Term(g, gradients->output(1)));
}

void FakeQuantizationGradient(GradientBuilder& g) {
  std::vector<Edge> inputs = g.node().inputs;
  inputs.insert(inputs.begin(), g.dy());
  Node* const gradients = g.AddNodeLike(g.node().op + "Gradient", inputs);
  for (int i = 0; i < gradients->num_outputs(); ++i) g.Set(i, gradients->output(i));
}

}  // namespace

void DefineLayerDerivatives(OpRegistry& ops) {
  DefinePooling(ops);
  SetGradient(ops, {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}, BatchNormGradient);
  SetGradient(ops, {"LRN"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(GradOp(g), {g.dy(), g.input(0), g.output()}));
  });
  SetGradient(ops, {"ResizeBilinear", "ResizeBicubic"},
              [](GradientBuilder& g) { g.Set(0, g.AddLike(GradOp(g), {g.dy(), g.input(0)})); });
  SetGradient(ops, {"ResizeNearestNeighbor"}, [](GradientBuilder& g) {
    const Term size = ShapeOf(g.input(0)).Apply("Gather", {IntVector(g, {1, 2})});
    g.Set(0, g.AddLike(GradOp(g), {g.dy(), size}));
  });
  SetGradient(ops, {"ScaleAndTranslate"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(GradOp(g), {g.dy(), g.input(0), g.input(2), g.input(3)}));
  });
  SetGradient(ops, {"CropAndResize"}, CropGradient);
  // Rounding has no useful derivative, so the gradient goes straight through these.
  SetGradient(
      ops,
      {"FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel"},
      FakeQuantizationGradient);
  SetGradient(ops, {"QuantizeAndDequantize", "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3"},
              IdentityGradient);
}

}  // namespace runnel

#include <optional>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gradients/family.h"
#include "framework/ops/gradients/gradient_builder.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {

namespace {

constexpr std::string_view kSparseShapes = "bC,b->b,bC";

absl::Status CrossEntropyShape(ShapeContext& c) {
  const std::optional<Shape> joint = Broadcast(c.input(0), c.input(1));
  if (!joint.has_value() || joint->rank() != 2) {
    return InvalidArgument("logits %v and labels %v must broadcast to a matrix", c.input(0),
                           c.input(1));
  }
  c.set_output(0, {joint->dim(0)});
  c.set_output(1, *joint);
  return absl::OkStatus();
}

void ComposeCrossEntropy(Composer& c) {
  const Term features(c, c.input(0)), labels(c, c.input(1));
  const Edge joint = features.Apply("Shape").Apply("BroadcastArgs", {labels.Apply("Shape")});
  const Term logits(c, Matched(c, "bc", {features.Apply("BroadcastTo", {joint})}));
  c.SetOutputs({(labels * -logits.Apply("LogSoftmax")).Sum({1}), logits.Apply("Softmax") - labels});
}

// The gather checks the labels.
void ComposeSparseCrossEntropy(Composer& c) {
  const Term logits(c, Matched(c, kSparseShapes, c.node().inputs)), labels(c, c.input(1));
  const Edge class_axis = c.Constant(Tensor::Scalar(1));

  c.SetOutputs(
      {-logits.Apply("LogSoftmax").Apply("GatherV2", {labels, class_axis}, {{"batch_dims", 1}}),
       logits.Apply("Softmax") -
           labels.Apply("OneHot", {logits.Dim(1), logits.Number(1), logits.Number(0)})});
}

// The second output is the gradient of the first, if each row of the labels sums to one.
void CrossEntropyGradient(GradientBuilder& g) {
  const Term logits = g.input(0), dy = g.dy().Reshape({-1, 1});
  Term dx = dy * g.output(1), dlabels = dy * -logits.Apply("LogSoftmax");
  if (g.has_dy(1)) {
    const Term softmax = logits.Apply("Softmax");
    dx = dx + (g.dy(1) - (g.dy(1) * softmax).Sum({1}).Reshape({-1, 1})) * softmax;
    dlabels = dlabels - g.dy(1);
  }
  g.SetBroadcast(0, dx);
  if (g.node().Is("SoftmaxCrossEntropyWithLogits")) g.SetBroadcast(1, dlabels);
}

void ComposeL2Loss(Composer& c) {
  const Term flat = Term(c, c.input(0)).Reshape({-1});
  c.SetOutputs({(flat.Apply("Square") * 0.5).Sum({0})});
}

}  // namespace

void DefineLossOps(OpRegistry& ops) {
  ops.Define("SoftmaxCrossEntropyWithLogits", "(features: T, labels: T) -> (loss: T, backprop: T)")
      .Attrs({"T: floating"})
      .Shapes(CrossEntropyShape)
      .ComposedBy(ComposeCrossEntropy)
      .Gradient(CrossEntropyGradient);
  ops.Define("SparseSoftmaxCrossEntropyWithLogits",
             "(features: T, labels: Tlabels) -> (loss: T, backprop: T)")
      .Attrs({"T: floating", "Tlabels: index = int64"})
      .Shapes(ShapePattern(kSparseShapes))
      .ComposedBy(ComposeSparseCrossEntropy)
      .Gradient(CrossEntropyGradient);
  ops.Define("L2Loss", "(t: T) -> (output: T)")
      .Attrs({"T: floating"})
      .Shapes(ScalarOutputs)
      .WithUnknownRanks()
      .ComposedBy(ComposeL2Loss)
      .Gradient([](GradientBuilder& g) { g.Set(0, g.input(0) * g.dy()); });
}

}  // namespace runnel

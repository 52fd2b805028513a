#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gradients/family.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {

namespace {

constexpr std::string_view kSameShapes = "*,*->*";

// `at` is the function's operand or its result, whichever the op is given.
using Formula = Term (*)(Term dy, Term at);

Term Relu(Term dy, Term x) { return Mask(dy, x > 0); }
Term Relu6(Term dy, Term x) { return Mask(dy, (x > 0).Apply("LogicalAnd", {x < 6})); }
Term Elu(Term dy, Term y) { return Select(y < 0, (y + 1) * dy, dy); }
Term Selu(Term dy, Term y) {
  constexpr double kScale = 1.0507009873554805, kScaleTimesAlpha = 1.7580993408473768;
  return Select(y < 0, dy * (y + kScaleTimesAlpha), dy * kScale);
}
Term Softplus(Term dy, Term x) { return dy / ((-x).Apply("Exp") + 1); }
Term Softsign(Term dy, Term x) { return dy / (x.Apply("Abs") + 1).Apply("Square"); }

Term Tanh(Term dy, Term y) { return dy * (1 - y * y); }
Term Sigmoid(Term dy, Term y) { return dy * (y * (1 - y)); }

// The next three derivatives have poles, at which a zero gradient stays zero.

Term MulNoNan(Term factor, Term dy) { return factor.Apply("MulNoNan", {dy}); }
Term Reciprocal(Term dy, Term y) { return MulNoNan(-(y * y).Conjugate(), dy); }
Term Sqrt(Term dy, Term y) { return MulNoNan(0.5 / y.Conjugate(), dy); }
Term Rsqrt(Term dy, Term y) {
  return MulNoNan(-0.5 * (y * y).Conjugate(), MulNoNan(y.Conjugate(), dy));
}

Term IncomingGradient(Composer& c) { return {c, Matched(c, kSameShapes, c.node().inputs)}; }

template <Formula kFormula>
void ComposeActivation(Composer& c) {
  c.SetOutputs({kFormula(IncomingGradient(c), {c, c.input(1)})});
}

void ComposeLeakyRelu(Composer& c) {
  const Term dy = IncomingGradient(c);
  c.SetOutputs({Select(Term(c, c.input(1)) > 0, dy, dy * c.attr("alpha").real())});
}

// Here the gradient need only have as many elements as the result.
template <Formula kFormula>
void ComposeFunction(Composer& c) {
  const Term y(c, c.input(0)), dy(c, c.input(1));
  c.SetOutputs({kFormula(dy.Apply("Reshape", {y.Apply("Shape")}), y)});
}

}  // namespace

void DefineElementwiseGradients(OpRegistry& ops) {
  const auto activation = [&](std::string_view name, std::string_view signature,
                              std::string_view types, Composition composition) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({types})
        .Shapes(ShapePattern(kSameShapes))
        .ComposedBy(composition);
  };
  constexpr std::string_view kOfFeatures = "(gradients: T, features: T) -> (backprops: T)",
                             kOfOutputs = "(gradients: T, outputs: T) -> (backprops: T)";
  activation("ReluGrad", kOfFeatures, "T: real", ComposeActivation<Relu>);
  activation("Relu6Grad", kOfFeatures, "T: real", ComposeActivation<Relu6>);
  activation("SoftplusGrad", kOfFeatures, "T: floating", ComposeActivation<Softplus>);
  activation("SoftsignGrad", kOfFeatures, "T: floating", ComposeActivation<Softsign>);
  activation("EluGrad", kOfOutputs, "T: floating", ComposeActivation<Elu>);
  activation("SeluGrad", kOfOutputs, "T: floating", ComposeActivation<Selu>);
  activation("LeakyReluGrad", kOfFeatures, "T: floating = float32", ComposeLeakyRelu)
      .Attrs({"alpha: float = 0.2"});

  const auto function = [&](std::string_view name, Composition composition) {
    ops.Define(name, "(y: T, dy: T) -> (z: T)")
        .Attrs({"T: inexact"})
        .Shapes(SameShapeAsInput)
        .ComposedBy(composition);
  };
  function("TanhGrad", ComposeFunction<Tanh>);
  function("SigmoidGrad", ComposeFunction<Sigmoid>);
  function("ReciprocalGrad", ComposeFunction<Reciprocal>);
  function("InvGrad", ComposeFunction<Reciprocal>);
  function("SqrtGrad", ComposeFunction<Sqrt>);
  function("RsqrtGrad", ComposeFunction<Rsqrt>);
}

}  // namespace runnel

// The gradients of elementwise ops. The gradient of a complex function uses the conjugate of its
// derivative.
#include <numbers>

#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

constexpr double kErfScale = 2 * std::numbers::inv_sqrtpi;

Term Square(Term x) { return x.Apply("Square"); }
Term Exp(Term x) { return x.Apply("Exp"); }
Term Rsqrt(Term x) { return x.Apply("Rsqrt"); }
Term Equal(Term x, double number) { return x.Apply("Equal", {x.Number(number)}); }
Term Where(Term condition, Term x) { return Select(condition, x, x.Number(0)); }
Term Unless(Term condition, Term x) { return Select(condition, x.Number(0), x); }

// `kDerivative` gets the operand and the result.
template <auto kDerivative>
void Chain(GradientBuilder& g) {
  g.Set(0, g.dy() * kDerivative(g.input(0), g.output()).Conjugate());
}

// These ops have a gradient op of their own, named after them.
void OfResult(GradientBuilder& g) {
  g.Set(0, g.AddLike(g.node().op + "Grad", {g.output(), g.dy()}));
}
void OfFeatures(GradientBuilder& g) {
  g.Set(0, g.AddLike(g.node().op + "Grad", {g.dy(), g.input(0)}));
}
void OfActivations(GradientBuilder& g) {
  g.Set(0, g.AddLike(g.node().op + "Grad", {g.dy(), g.output()}));
}

void DefineUnary(OpRegistry& ops) {
  const auto set = [&](std::string_view name, GradientFunction gradient) {
    SetGradient(ops, {name}, gradient);
  };
  SetGradient(ops, {"Sqrt", "Rsqrt", "Reciprocal", "Inv"}, OfResult);
  SetGradient(ops, {"Relu", "Relu6", "LeakyRelu", "Softplus", "Softsign"}, OfFeatures);
  SetGradient(ops, {"Elu", "Selu"}, OfActivations);
  SetGradient(ops, {"Tanh", "Sigmoid"}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(g.node().op + "Grad", {g.output().Conjugate(), g.dy()}));
  });
  SetGradient(ops, {"Sign", "Floor", "Ceil", "Round", "Rint"},
              [](GradientBuilder& g) { g.Set(0, g.dy().Apply("ZerosLike")); });
  set("Neg", [](GradientBuilder& g) { g.Set(0, -g.dy()); });
  set("Abs", Chain<[](Term x, Term) { return x.Apply("Sign"); }>);
  set("Square", Chain<[](Term x, Term) { return 2 * x; }>);
  set("Exp", Chain<[](Term, Term y) { return y; }>);
  set("Expm1", Chain<[](Term x, Term) { return Exp(x); }>);
  set("Log", Chain<[](Term x, Term) { return 1 / x; }>);
  set("Log1p", Chain<[](Term x, Term) { return 1 / (1 + x); }>);
  set("Sin", Chain<[](Term x, Term) { return x.Apply("Cos"); }>);
  set("Cos", Chain<[](Term x, Term) { return -x.Apply("Sin"); }>);
  set("Tan", Chain<[](Term, Term y) { return 1 + Square(y); }>);
  set("Asin", Chain<[](Term x, Term) { return Rsqrt(1 - Square(x)); }>);
  set("Acos", Chain<[](Term x, Term) { return -Rsqrt(1 - Square(x)); }>);
  set("Atan", Chain<[](Term x, Term) { return 1 / (1 + Square(x)); }>);
  set("Sinh", Chain<[](Term x, Term) { return x.Apply("Cosh"); }>);
  set("Cosh", Chain<[](Term x, Term) { return x.Apply("Sinh"); }>);
  set("Asinh", Chain<[](Term, Term y) { return 1 / y.Apply("Cosh"); }>);
  set("Acosh", Chain<[](Term, Term y) { return 1 / y.Apply("Sinh"); }>);
  set("Atanh", Chain<[](Term x, Term) { return 1 / (1 - Square(x)); }>);
  set("Erf", Chain<[](Term x, Term) { return kErfScale * Exp(-Square(x)); }>);
  set("Erfc", Chain<[](Term x, Term) { return -kErfScale * Exp(-Square(x)); }>);
  set("Erfinv", Chain<[](Term, Term y) { return Exp(Square(y)) / kErfScale; }>);
  set("Ndtri", Chain<[](Term, Term y) {
        return Exp(Square(y) / 2) * (std::numbers::sqrt2 / std::numbers::inv_sqrtpi);
      }>);
  set("Lgamma", Chain<[](Term x, Term) { return x.Apply("Digamma"); }>);
  set("Digamma", Chain<[](Term x, Term) { return x.Number(1).Apply("Polygamma", {x}); }>);
}

void SetBoth(GradientBuilder& g, Term dx, Term dy) {
  g.SetBroadcast(0, dx);
  g.SetBroadcast(1, dy);
}

// The gradient multiplies with the node's own op, which preserves how MulNoNan and DivNoNan treat
// zeros.
void ProductGradient(GradientBuilder& g) {
  const std::string& op = g.node().op;
  SetBoth(g, g.dy().Apply(op, {g.input(1).Conjugate()}),
          g.input(0).Conjugate().Apply(op, {g.dy()}));
}

void QuotientGradient(GradientBuilder& g) {
  const std::string& op = g.node().op;
  const Term x = g.input(0).Conjugate(), y = g.input(1).Conjugate();
  SetBoth(g, g.dy().Apply(op, {y}), g.dy() * (-x).Apply(op, {y}).Apply(op, {y}));
}

// A base that has no logarithm gives the exponent no gradient.
void PowerGradient(GradientBuilder& g) {
  const Term x = g.input(0).Conjugate(), y = g.input(1).Conjugate();
  const Term has_logarithm =
      kComplexTypes.contains(Edge(x).dtype()) ? x.Apply("NotEqual", {x.Number(0)}) : x > 0;
  const Term logarithm = Select(has_logarithm, x, x.Number(1)).Apply("Log");
  SetBoth(g, g.dy() * y * x.Apply("Pow", {y - 1}), g.dy() * g.output().Conjugate() * logarithm);
}

// The first operand wins a tie.
void ExtremeGradient(GradientBuilder& g) {
  const Term is_first =
      g.input(0).Apply(g.node().Is("Maximum") ? "GreaterEqual" : "LessEqual", {g.input(1)});
  SetBoth(g, Where(is_first, g.dy()), Unless(is_first, g.dy()));
}

// These ops are zero wherever x is, even at a pole of the other factor.
void ZeroWhereXIsGradient(GradientBuilder& g) {
  const Term x = g.input(0), y = g.input(1);
  const Term factor = g.AddLike(g.node().op, {Unless(Equal(x, 0), x.Number(1)), y});
  const Term slope = g.node().Is("Xdivy")   ? (-x).Apply("Xdivy", {Square(y)})
                     : g.node().Is("Xlogy") ? x.Apply("Xdivy", {y})
                                            : x.Apply("Xdivy", {y + 1});
  SetBoth(g, g.dy() * factor.Conjugate(), g.dy() * slope.Conjugate());
}

void DefineBinary(OpRegistry& ops) {
  SetGradient(ops, {"Add", "AddV2"}, [](GradientBuilder& g) { SetBoth(g, g.dy(), g.dy()); });
  SetGradient(ops, {"Sub"}, [](GradientBuilder& g) { SetBoth(g, g.dy(), -g.dy()); });
  SetGradient(ops, {"Mul", "MulNoNan"}, ProductGradient);
  SetGradient(ops, {"Div", "RealDiv", "DivNoNan"}, QuotientGradient);
  SetGradient(ops, {"Pow"}, PowerGradient);
  SetGradient(ops, {"Maximum", "Minimum"}, ExtremeGradient);
  SetGradient(ops, {"Xdivy", "Xlogy", "Xlog1py"}, ZeroWhereXIsGradient);
  SetGradient(ops, {"FloorDiv", "TruncateDiv"}, NoGradient);
  SetGradient(ops, {"SquaredDifference"}, [](GradientBuilder& g) {
    const Term dx = 2 * g.dy() * (g.input(0) - g.input(1));
    SetBoth(g, dx, -dx);
  });
  SetGradient(ops, {"FloorMod"}, [](GradientBuilder& g) {
    SetBoth(g, g.dy(), -g.dy() * g.input(0).Apply("FloorDiv", {g.input(1)}));
  });
  SetGradient(ops, {"Atan2"}, [](GradientBuilder& g) {
    const Term y = g.input(0), x = g.input(1), scaled = g.dy() / (Square(x) + Square(y));
    SetBoth(g, x * scaled, -y * scaled);
  });
  SetGradient(ops, {"BiasAdd"}, [](GradientBuilder& g) {
    g.Set(0, g.dy());
    g.Set(1, g.AddLike("BiasAddGrad", {g.dy()}));
  });
}

void SelectGradient(GradientBuilder& g) {
  const Term zeros = g.dy().Apply("ZerosLike");
  g.SetBroadcast(1, g.AddLike(g.node().op, {g.input(0), g.dy(), zeros}));
  g.SetBroadcast(2, g.AddLike(g.node().op, {g.input(0), zeros, g.dy()}));
}

void ClipGradient(GradientBuilder& g) {
  const Term is_low = g.input(0)<g.input(1), is_high = g.input(0)> g.input(2);
  g.Set(0, Unless(is_low.Apply("LogicalOr", {is_high}), g.dy()));
  g.SetBroadcast(1, Where(is_low, g.dy()));
  g.SetBroadcast(2, Where(is_high, g.dy()));
}

void CastGradient(GradientBuilder& g) {
  constexpr TypeSet kInexactTypes = kFloatTypes | kComplexTypes;
  const DataType from = g.attr("SrcT").type();
  if (kInexactTypes.contains(from) && kInexactTypes.contains(g.attr("DstT").type()))
    g.Set(0, g.dy().Cast(from));
}

void DefineComplex(OpRegistry& ops) {
  SetGradient(ops, {"Conj"}, [](GradientBuilder& g) { g.Set(0, g.dy().Conjugate()); });
  SetGradient(ops, {"Real"},
              [](GradientBuilder& g) { g.Set(0, ComplexOf(g, g.dy(), g.dy().Number(0))); });
  SetGradient(ops, {"Imag"},
              [](GradientBuilder& g) { g.Set(0, ComplexOf(g, g.dy().Number(0), g.dy())); });
  SetGradient(ops, {"Complex"}, [](GradientBuilder& g) {
    SetBoth(g, {g, PartOf(g, "Real", g.dy())}, {g, PartOf(g, "Imag", g.dy())});
  });
  SetGradient(ops, {"ComplexAbs"}, [](GradientBuilder& g) {
    g.Set(0, g.input(0) * g.dy().Apply("DivNoNan", {g.output()}).Cast(g.attr("T").type()));
  });
}

}  // namespace

void DefineElementwiseDerivatives(OpRegistry& ops) {
  DefineUnary(ops);
  DefineBinary(ops);
  DefineComplex(ops);
  SetGradient(ops, {"Select", "SelectV2"}, SelectGradient);
  SetGradient(ops, {"ClipByValue"}, ClipGradient);
  SetGradient(ops, {"Cast"}, CastGradient);
  SetGradient(ops, {"AddN"}, [](GradientBuilder& g) {
    for (int i = 0; i < g.node().num_inputs(); ++i) g.Set(i, g.dy());
  });
}

}  // namespace runnel

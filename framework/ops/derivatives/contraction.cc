// The gradients of matmuls and convolutions.
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/ops/derivatives/family.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

// `left` and `right` name the attributes that flip the operands.
std::array<Term, 2> MatMulGradients(GradientBuilder& g, Term a, Term b, const char* left,
                                    const char* right) {
  const auto matmul = [&](Term x, bool flips_x, Term y, bool flips_y) {
    return x.Apply(g.node().op, {y}, {{left, flips_x}, {right, flips_y}});
  };
  const bool flips_a = g.attr(left).boolean(), flips_b = g.attr(right).boolean();
  return {flips_a ? matmul(b, flips_b, g.dy(), true) : matmul(g.dy(), false, b, !flips_b),
          flips_b ? matmul(g.dy(), true, a, flips_a) : matmul(a, !flips_a, g.dy(), false)};
}

void MatMulGradient(GradientBuilder& g) {
  const auto [da, db] = MatMulGradients(g, g.input(0).Conjugate(), g.input(1).Conjugate(),
                                        "transpose_a", "transpose_b");
  g.Set(0, da);
  g.Set(1, db);
}

void BatchMatMulGradient(GradientBuilder& g) {
  const auto [da, db] = MatMulGradients(g, g.input(0), g.input(1), "adj_x", "adj_y");
  g.SetBroadcast(0, da);
  g.SetBroadcast(1, db);
}

constexpr std::string_view kEllipsis = "...";

Term Einsum(GradientBuilder& g, std::vector<Edge> operands, std::string equation) {
  return {g, g.Add("Einsum", std::move(operands), {{"equation", std::move(equation)}})};
}

// `sources` are the labels of `operands`, which are the result's gradient and any other operand.
Term EinsumOperandGradient(GradientBuilder& g, Term x, const std::string& labels,
                           std::vector<Edge> operands, const std::string& sources) {
  // The sources give the axes that they share with x. The ellipsis goes first, where a broadcast
  // adds its axes.
  std::string shared;
  for (const char label : labels) {
    if (label != '.' && sources.find(label) != std::string::npos &&
        shared.find(label) == std::string::npos)
      shared += label;
  }
  const auto with_ellipsis_of = [&](const std::string& term) {
    return absl::StrCat(term.find(kEllipsis) == std::string::npos ? "" : kEllipsis, shared);
  };
  const std::string own = with_ellipsis_of(labels), broadcast = with_ellipsis_of(sources);
  Term gradient = Einsum(g, std::move(operands), absl::StrCat(sources, "->", broadcast));
  if (broadcast != shared) {
    const Term arranged = own == labels ? x : Einsum(g, {x}, absl::StrCat(labels, "->", own));
    gradient = SumToShape(g, gradient, ShapeOf(arranged));
  }
  if (own == labels) return gradient;
  // The ones give the axes that only x has, and a repeated label puts the values on a diagonal.
  return Einsum(g, {gradient, x.Apply("OnesLike")}, absl::StrCat(own, ",", labels, "->", labels));
}

void EinsumGradient(GradientBuilder& g) {
  const std::vector<std::string> terms =
      absl::StrSplit(absl::StrReplaceAll(g.attr("equation").text(), {{"->", ","}}), ',');
  const int count = g.node().num_inputs();
  if (count > 2 || std::ssize(terms) != count + 1)
    return g.Refuse(InvalidArgument("the equation does not fit %d operands", count));
  for (int i = 0; i < count; ++i) {
    std::vector<Edge> operands = {g.dy()};
    std::string sources = terms.back();
    if (count == 2) {
      operands.push_back(g.input(1 - i).Conjugate());
      absl::StrAppend(&sources, ",", terms[1 - i]);
    }
    g.Set(i, EinsumOperandGradient(g, g.input(i), terms[i], operands, sources));
  }
}

// A convolution and its two gradients are each linear in two operands, and the gradients of any one
// of them are the other two.
struct Convolution {
  std::string_view forward, of_input, of_filter;
};

constexpr Convolution kPlanar = {"Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"},
                      kVolumetric = {"Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2"},
                      kDepthwise = {"DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput",
                                    "DepthwiseConv2dNativeBackpropFilter"};

template <const Convolution& kOps>
void DefineConvolution(OpRegistry& ops) {
  SetGradient(ops, {kOps.forward}, [](GradientBuilder& g) {
    const Term image = g.input(0), filter = g.input(1);
    g.Set(0, g.AddLike(kOps.of_input, {ShapeOf(image), filter, g.dy()}));
    g.Set(1, g.AddLike(kOps.of_filter, {image, ShapeOf(filter), g.dy()}));
  });
  SetGradient(ops, {kOps.of_input}, [](GradientBuilder& g) {
    g.Set(1, g.AddLike(kOps.of_filter, {g.dy(), ShapeOf(g.input(1)), g.input(2)}));
    g.Set(2, g.AddLike(kOps.forward, {g.dy(), g.input(1)}));
  });
  SetGradient(ops, {kOps.of_filter}, [](GradientBuilder& g) {
    g.Set(0, g.AddLike(kOps.of_input, {ShapeOf(g.input(0)), g.dy(), g.input(2)}));
    g.Set(2, g.AddLike(kOps.forward, {g.input(0), g.dy()}));
  });
}

}  // namespace

void DefineContractionDerivatives(OpRegistry& ops) {
  SetGradient(ops, {"MatMul"}, MatMulGradient);
  SetGradient(ops, {"BatchMatMul", "BatchMatMulV2"}, BatchMatMulGradient);
  SetGradient(ops, {"Einsum"}, EinsumGradient);
  DefineConvolution<kPlanar>(ops);
  DefineConvolution<kVolumetric>(ops);
  DefineConvolution<kDepthwise>(ops);
}

}  // namespace runnel

#include "framework/ops/epilogue_ops.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {
namespace {

constexpr std::array<std::string_view, 10> kActivationNames = {
    "None", "Relu", "Relu6", "LeakyRelu", "Elu", "Tanh", "Sigmoid", "Swish", "Gelu", "GeluTanh"};
constexpr std::array<std::string_view, 5> kPlainOps = {"MatMul", "BatchMatMulV2", "Conv2D",
                                                       "Conv3D", "DepthwiseConv2dNative"};

OpDef& WithActivationAttrs(OpDef& op) {
  const std::string choices =
      absl::StrCat("activation: {", absl::StrJoin(kActivationNames, ", "), "} = None");
  return op.Attrs({choices, "alpha: float = 0"});
}

absl::Status CheckEpilogue(ShapeContext& c) {
  const bool has_bias = c.attr("has_bias").boolean(),
             has_normalization = c.attr("has_normalization").boolean(),
             has_residual = c.attr("has_residual").boolean();
  if (c.num_inputs() != 2 + has_bias + has_normalization + has_residual)
    return InvalidArgument("the inputs do not match the epilogue");
  if (!c.output(0).has_rank()) return absl::OkStatus();
  if (has_bias && !Compatible(c.input(2), {c.output(0).back()})) {
    return InvalidArgument("bias %v must match the last axis of %v", c.input(2), c.output(0));
  }
  if (has_normalization) {
    const Shape& rows = c.input(2 + has_bias);
    if (!Compatible(rows, {Epilogue::kNormalizationRows, c.output(0).back()})) {
      return InvalidArgument("normalization %v must have three rows that match the last axis of %v",
                             rows, c.output(0));
    }
  }
  if (has_residual) {
    const Shape& residual = c.input(c.num_inputs() - 1);
    const std::optional<Shape> sum = Broadcast(c.output(0), residual);
    if (!sum.has_value())
      return InvalidArgument("incompatible shapes: %v and %v do not broadcast", c.output(0),
                             residual);
    c.set_output(0, *sum);
  }
  return absl::OkStatus();
}

}  // namespace

std::string_view ActivationName(Activation activation) {
  return kActivationNames[static_cast<size_t>(activation)];
}

Epilogue Epilogue::FromAttrs(const AttrMap& attrs) {
  const auto* name = std::ranges::find(kActivationNames, attrs["activation"].text());
  return {.has_bias = attrs["has_bias"].boolean(),
          .has_normalization = attrs["has_normalization"].boolean(),
          .divides = attrs["divides"].boolean(),
          .has_residual = attrs["has_residual"].boolean(),
          .activation = name == kActivationNames.end()
                            ? Activation::kNone
                            : static_cast<Activation>(name - kActivationNames.begin()),
          .alpha = attrs["alpha"].real()};
}

void Epilogue::ToAttrs(AttrMap& attrs) const {
  attrs.Set("has_bias", has_bias);
  attrs.Set("has_normalization", has_normalization);
  attrs.Set("divides", divides);
  attrs.Set("has_residual", has_residual);
  attrs.Set("activation", std::string(ActivationName(activation)));
  attrs.Set("alpha", alpha);
}

std::string WithEpilogue(std::string_view op) { return absl::StrCat("_", op, "WithEpilogue"); }

bool IsContraction(std::string_view op) {
  constexpr auto kOps = std::to_array<std::string_view>(
      {"MatMul", "BatchMatMul", "BatchMatMulV2", "Conv2D", "Conv3D", "Einsum"});
  return std::ranges::any_of(
      kOps, [&](std::string_view plain) { return op == plain || op == WithEpilogue(plain); });
}

void DefineEpilogueOps(OpRegistry& ops) {
  WithActivationAttrs(ops.Define(kActivationOp, "(features: T) -> (activations: T)"))
      .Shapes(SameShapeAsInput);
  for (const std::string_view name : kPlainOps) {
    const OpDef& plain = *ops.Find(name);
    OpDef& op =
        ops.Define(WithEpilogue(name), "(input: T, weights: T, extras: N * T) -> (output: T)");
    op.Attrs({"T: floating"});
    for (const AttrDef& attr : plain.attrs) {
      if (op.FindAttr(attr.name) == nullptr) op.attrs.push_back(attr);
    }
    WithActivationAttrs(op).Attrs({"has_bias: bool = false", "has_normalization: bool = false",
                                   "divides: bool = false", "has_residual: bool = false"});
    op.Shapes([shapes = plain.shape_function](ShapeContext& c) {
      RETURN_IF_ERROR(shapes(c));
      return CheckEpilogue(c);
    });
    op.accepts_unknown_ranks = plain.accepts_unknown_ranks;
    if (op.FindAttr("data_format") != nullptr)
      op.Attrs({name == "Conv3D" ? "data_format: {NDHWC} = NDHWC" : "data_format: {NHWC} = NHWC"});
  }
}

}  // namespace runnel

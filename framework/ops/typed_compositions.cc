#include "framework/ops/typed_compositions.h"

#include <utility>
#include <vector>

namespace runnel {

DataType PartType(DataType dtype) {
  if (!kComplexTypes.contains(dtype)) return dtype;
  return dtype == DataType::kComplex64 ? DataType::kFloat32 : DataType::kFloat64;
}

Edge CastTo(GraphBuilder& builder, DataType dtype, Edge x) {
  return x.dtype() == dtype ? x : builder.Add("Cast", {x}, {{"DstT", dtype}});
}

Edge NumberOf(GraphBuilder& builder, DataType dtype, double value) {
  Tensor number = Tensor::Scalar(value);
  VisitType<float, int32_t, int64_t>(
      dtype, [&]<typename T>() { number = Tensor::Scalar(static_cast<T>(value)); });
  return CastTo(builder, dtype, builder.Constant(number));
}

Edge ComplexOf(GraphBuilder& builder, Edge real, Edge imaginary) {
  const bool is_double = real.dtype() == DataType::kFloat64;
  return builder.Add("Complex", {real, imaginary},
                     {{"Tout", is_double ? DataType::kComplex128 : DataType::kComplex64}});
}

Edge PartOf(GraphBuilder& builder, std::string_view part, Edge z) {
  return builder.Add(part, {z}, {{"Tout", PartType(z.dtype())}});
}

Edge ConjugateOf(GraphBuilder& builder, Edge x) {
  return kComplexTypes.contains(x.dtype()) ? builder.Add("Conj", {x}) : x;
}

void ComposeLinearByParts(Composer& c) {
  if (!kComplexTypes.contains(c.input(0).dtype())) return;
  const auto apply = [&](std::string_view part) {
    std::vector<Edge> inputs = c.node().inputs;
    inputs[0] = PartOf(c, part, inputs[0]);
    return c.Add(c.node().op, std::move(inputs), c.node().attrs);
  };
  const Edge real = apply("Real");
  c.SetOutputs({ComplexOf(c, real, apply("Imag"))});
}

void ComposeProductByParts(Composer& c, bool conjugates_left, bool conjugates_right) {
  if (!kComplexTypes.contains(c.input(0).dtype())) return;
  const auto split = [&](int input, bool conjugates) {
    const Edge real = PartOf(c, "Real", c.input(input)),
               imaginary = PartOf(c, "Imag", c.input(input));
    return std::pair{real, conjugates ? c.Add("Neg", {imaginary}) : imaginary};
  };
  const auto [a, b] = split(0, conjugates_left);
  const auto [x, y] = split(1, conjugates_right);
  const auto product = [&](Edge left, Edge right) {
    return c.Add(c.node().op, {left, right}, c.node().attrs);
  };
  const Edge real = c.Add("Sub", {product(a, x), product(b, y)});
  c.SetOutputs({ComplexOf(c, real, c.Add("AddV2", {product(a, y), product(b, x)}))});
}

}  // namespace runnel

#include <cstdint>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/core_ops.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

// Returns how many bits a truncating cast drops. TensorFlow ignores Truncate for all other pairs of
// dtypes, and rounds.
int TruncatedBits(DataType from, DataType to) {
  using enum DataType;
  if (from == kFloat64) return to == kFloat32 ? 29 : to == kFloat16 ? 42 : 0;
  if (from == kFloat32) return to == kFloat16 ? 13 : to == kBfloat16 ? 16 : 0;
  return 0;
}

Edge DropLowBits(Composer& c, Edge x, int bits) {
  const DataType word = x.dtype() == DataType::kFloat64 ? DataType::kInt64 : DataType::kInt32;
  const Edge mask = NumberOf(c, word, -static_cast<double>(int64_t{1} << bits));
  const Edge kept = c.Add("BitwiseAnd", {c.Add("Bitcast", {x}, {{"type", word}}), mask});
  // A NaN is kept as it is, since dropping its low bits could turn it into an infinity.
  return c.Add("SelectV2",
               {c.Add("IsNan", {x}), x, c.Add("Bitcast", {kept}, {{"type", x.dtype()}})});
}

// Composes the other casts, so that kernels only have to round one real number to another.
void ComposeCast(Composer& c) {
  const Edge x = c.input(0);
  const DataType to = c.attr("DstT").type();
  if (x.dtype() == to || !kPlainTypes.contains(x.dtype()) || !kPlainTypes.contains(to)) return;
  const bool from_complex = kComplexTypes.contains(x.dtype()),
             to_complex = kComplexTypes.contains(to);
  const int bits =
      c.attr("Truncate").boolean() ? TruncatedBits(PartType(x.dtype()), PartType(to)) : 0;
  if (!from_complex && !to_complex && bits == 0) return;
  const auto convert = [&](Edge part) {
    return CastTo(c, PartType(to), bits == 0 ? part : DropLowBits(c, part, bits));
  };
  const Edge real = convert(from_complex ? PartOf(c, "Real", x) : x);
  if (!to_complex) return c.SetOutputs({real});
  c.SetOutputs({ComplexOf(
      c, real, from_complex ? convert(PartOf(c, "Imag", x)) : NumberOf(c, real.dtype(), 0))});
}

absl::Status BitcastShape(ShapeContext& c) {
  const DataType from = c.attr("T").type(), to = c.attr("type").type();
  const auto from_bytes = static_cast<int64_t>(ElementSize(from)),
             to_bytes = static_cast<int64_t>(ElementSize(to));
  Shape shape = c.input(0);
  if (from_bytes > to_bytes) shape.Append(from_bytes / to_bytes);
  if (from_bytes < to_bytes) {
    if (shape.is_scalar() || !Compatible(shape.back(), to_bytes / from_bytes)) {
      return InvalidArgument("the last dimension of %v%v must be %d to make one %v", from, shape,
                             to_bytes / from_bytes, to);
    }
    shape = shape.WithoutDim(shape.rank() - 1);
  }
  c.set_output(0, shape);
  return absl::OkStatus();
}

}  // namespace

void DefineCastOps(OpRegistry& ops) {
  ops.Define("Cast", "(x: SrcT) -> (y: DstT)")
      .Attrs({"Truncate: bool = false"})
      .Shapes(SameShapeAsInput)
      .ComposedBy(ComposeCast);
  OpDef& bitcast = ops.Define("Bitcast", "(input: T) -> (output: type)").Shapes(BitcastShape);
  for (AttrDef& dtype : bitcast.attrs) dtype.allowed_types = kNumericTypes | kQuantizedTypes;
}

}  // namespace runnel

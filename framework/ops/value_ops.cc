#include "framework/ops/value_ops.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

absl::Status ConstShape(ShapeContext& c) {
  const Literal& literal = c.attr("value").literal();
  if (literal.values.dtype() != c.attr("dtype").type()) {
    return InvalidArgument("the value is %v, but dtype is %v", literal.values.dtype(),
                           c.attr("dtype").type());
  }
  c.set_output(0, literal.shape);
  return absl::OkStatus();
}

absl::Status DeclaredShape(ShapeContext& c) {
  c.set_output(0, c.attr("shape").shape());
  return absl::OkStatus();
}

absl::Status EnsureShapeShape(ShapeContext& c) {
  const std::optional<Shape> shape = Unify(c.input(0), c.attr("shape").shape());
  if (!shape.has_value())
    return InvalidArgument("shape %v does not match the expected %v", c.input(0),
                           c.attr("shape").shape());
  c.set_output(0, *shape);
  return absl::OkStatus();
}

absl::Status IdentityShapes(ShapeContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, c.input(i));
  return absl::OkStatus();
}

absl::Status CheckFitsOutType(const ShapeContext& c, int64_t size) {
  if (c.attr("out_type").type() == DataType::kInt64 || size <= std::numeric_limits<int32_t>::max())
    return absl::OkStatus();
  return InvalidArgument("size %d does not fit out_type int32", size);
}

absl::Status ShapeShapes(ShapeContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) {
    for (const int64_t size : c.input(i).dims()) RETURN_IF_ERROR(CheckFitsOutType(c, size));
    c.set_output(i, {c.input(i).has_rank() ? c.input(i).rank() : kUnknownDim});
  }
  return absl::OkStatus();
}

absl::Status SizeShape(ShapeContext& c) {
  c.set_output(0, {});
  return CheckFitsOutType(c, c.input(0).num_elements());
}

absl::Status AssertShape(ShapeContext& c) { return c.RequireRank(0, 0, "the condition"); }

absl::Status BroadcastArgsShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "s0"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "s1"));
  ASSIGN_OR_RETURN(const Shape a, c.ShapeValue(0, "s0"));
  ASSIGN_OR_RETURN(const Shape b, c.ShapeValue(1, "s1"));
  const std::optional<Shape> result = Broadcast(a, b);
  if (!result.has_value()) return InvalidArgument("shapes %v and %v do not broadcast", a, b);
  c.set_output(0, {result->rank()});
  c.SetPlan(*result);
  return absl::OkStatus();
}

template <typename T>
absl::StatusOr<int64_t> RangeLength(T start, T limit, T delta) {
  if (delta == 0) return InvalidArgument("delta must not be zero");
  if (delta > 0 ? !(start <= limit) : !(start >= limit)) {
    return InvalidArgument("a delta of %v does not lead from start %v to limit %v", delta, start,
                           limit);
  }
  double length = 0;
  if constexpr (std::is_integral_v<T>) {
    const auto magnitude = [](T high, T low) {
      return static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    };
    const uint64_t distance = delta > 0 ? magnitude(limit, start) : magnitude(start, limit);
    const uint64_t step = delta > 0 ? magnitude(delta, 0) : magnitude(0, delta);
    const uint64_t steps = distance / step + (distance % step != 0 ? 1 : 0);
    length = static_cast<double>(steps);
  } else {
    length = std::ceil(std::abs((limit - start) / delta));
  }
  if (!(length < 0x1p53))
    return InvalidArgument("the range from %v to %v by %v is too long", start, limit, delta);
  return static_cast<int64_t>(length);
}

absl::Status RangeShape(ShapeContext& c) {
  bool known = true;
  for (int i = 0; i < 3; ++i) {
    if (c.input(i).rank() > 1 || c.value(i).size() != 1) {
      return InvalidArgument("start, limit and delta must be scalars, but one has shape %v",
                             c.input(i));
    }
    known = known && c.IsKnown(c.value(i).IntAt(0));
  }
  absl::StatusOr<int64_t> length = kUnknownDim;
  VisitType<float, double, int32_t, int64_t>(c.value(0).dtype(), [&]<typename T>() {
    if (known)
      length = RangeLength(c.value(0).scalar<T>(), c.value(1).scalar<T>(), c.value(2).scalar<T>());
  });
  RETURN_IF_ERROR(length.status());
  c.set_output(0, {*length});
  return absl::OkStatus();
}

// Narrow floats round at each operation, and so may give fewer elements than float32 would.
void ComposeNarrowRange(Composer& c) {
  const DataType dtype = c.attr("Tidx").type();
  if (dtype != DataType::kFloat16 && dtype != DataType::kBfloat16) return;
  const Edge start = c.input(0), delta = c.input(2);
  const Edge steps = c.Add("RealDiv", {c.Add("Sub", {c.input(1), start}), delta});
  const Edge counts =
      c.Add("Range", {NumberOf(c, DataType::kFloat32, 0), CastTo(c, DataType::kFloat32, steps),
                      NumberOf(c, DataType::kFloat32, 1)});
  c.SetOutputs({c.Add("AddV2", {start, c.Add("Mul", {CastTo(c, dtype, counts), delta})})});
}

}  // namespace

void DefineValueOps(OpRegistry& ops) {
  ops.Define("Const", "() -> (output: dtype)").Attrs({"value: tensor"}).Shapes(ConstShape);
  ops.Define("Placeholder", "() -> (output: dtype)")
      .Attrs({"shape: shape = unknown"})
      .Shapes(DeclaredShape);
  ops.Define("PlaceholderV2", "() -> (output: dtype)")
      .Attrs({"shape: shape"})
      .Shapes(DeclaredShape);
  ops.Define("FakeParam", "() -> (output: dtype)").Attrs({"shape: shape"});
  ops.Define("PlaceholderWithDefault", "(input: dtype) -> (output: dtype)")
      .Attrs({"shape: shape"})
      .Shapes(EnsureShapeShape)
      .WithUnknownRanks();
  ops.Define("NoOp", "() -> ()");

  for (const char* name : {"Identity", "StopGradient", "Snapshot"}) {
    ops.Define(name, "(input: T) -> (output: T)").Shapes(SameShapeAsInput);
  }
  ops.Define("PreventGradient", "(input: T) -> (output: T)")
      .Attrs({"message: string = ''"})
      .Shapes(SameShapeAsInput);
  ops.Define("IdentityN", "(input: list T) -> (output: list T)")
      .Shapes(IdentityShapes)
      .WithUnknownRanks();

  ops.Define("EnsureShape", "(input: T) -> (output: T)")
      .Attrs({"shape: shape"})
      .Shapes(EnsureShapeShape)
      .WithUnknownRanks();
  ops.Define("Assert", "(condition: bool, data: list T) -> ()")
      .Attrs({"summarize: int = 3"})
      .Shapes(AssertShape)
      .Stateful(Effect::kWrites);
  ops.Define("CheckNumerics", "(tensor: T) -> (output: T)")
      .Attrs({"T: floating", "message: string"})
      .Shapes(SameShapeAsInput)
      .Stateful(Effect::kWrites)
      .Widens();
  ops.Define("CheckNumericsV2", "(tensor: T) -> (output: T)")
      .Attrs({"T: floating", "message: string"})
      .Shapes(SameShapeAsInput)
      .Stateful(Effect::kWrites)
      .ComposedBy([](Composer& c) {
        c.SetOutputs({c.Add("CheckNumerics", {c.input(0)}, c.node().attrs)});
      });

  ops.Define("Shape", "(input: T) -> (output: out_type)")
      .Attrs({"out_type: index = int32"})
      .Shapes(ShapeShapes)
      .WithUnknownRanks();
  ops.Define("ShapeN", "(input: N * T) -> (output: N * out_type)")
      .Attrs({"out_type: index = int32"})
      .Shapes(ShapeShapes)
      .WithUnknownRanks();
  ops.Define("Size", "(input: T) -> (output: out_type)")
      .Attrs({"out_type: index = int32"})
      .Shapes(SizeShape)
      .WithUnknownRanks();
  ops.Define("Rank", "(input: T) -> (output: int32)").Shapes(ScalarOutputs).WithUnknownRanks();
  // The plan is the resulting Shape.
  ops.Define("BroadcastArgs", "(s0: T, s1: T) -> (r0: T)")
      .Attrs({"T: index = int32"})
      .Shapes(BroadcastArgsShape, {0, 1})
      .WithUnknownValues();

  ops.Define("ZerosLike", "(x: T) -> (y: T)").Shapes(SameShapeAsInput);
  ops.Define("OnesLike", "(x: T) -> (y: T)").Attrs({"T: plain"}).Shapes(SameShapeAsInput).Widens();
  ops.Define("Range", "(start: Tidx, limit: Tidx, delta: Tidx) -> (output: Tidx)")
      .Attrs({"Tidx: real = int32"})
      .Shapes(RangeShape, {0, 1, 2})
      .WithUnknownValues()
      .ComposedBy(ComposeNarrowRange);
}

}  // namespace runnel

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/transfer_ops.h"
#include "framework/ops/xla/primitives.h"

namespace runnel::lowering {
namespace {

absl::Status Forward(Op& op) { return op.ReturnAll(op.items()); }

absl::Status EnsureShape(Op& op) {
  const Shape& expected = op.attr("shape").shape();
  for (int axis = 0; axis < expected.rank(); ++axis) {
    if (expected.dim(axis) != kUnknownDim) op.assume().Pin(op.input(0).dims()[axis]);
  }
  return Forward(op);
}

absl::Status Shapes(Op& op) {
  Items shapes;
  for (int i = 0; i < op.num_inputs(); ++i) shapes.push_back(IntegerVector(op, op.input(i).dims()));
  return op.ReturnAll(shapes);
}

absl::Status VariableShape(Op& op) {
  const Handle* handle = std::get_if<Handle>(op.items().data());
  if (handle == nullptr || !op.context().variables[handle->index].has_value())
    return Unimplemented("the variable has no value to compile for");
  return op.Return(IntegerVector(op, op.context().variables[handle->index].dims()));
}

absl::Status ReturnInteger(Op& op, const Dim& number) {
  return op.Return(Array(op.builder(), op.builder().Integer(op.output_dtype(), number)));
}

absl::Status BroadcastArgs(Op& op) {
  const Dims a = op.Integers(0), b = op.Integers(1);
  for (const Dim& size : ir::Join(a, b)) op.assume().AtMost(0, size);
  return op.Return(IntegerVector(op, op.BroadcastDims({a, b})));
}

// The message comes from the executor, which repeats a call that fails.
absl::Status Assert(Op& op) {
  if (op.input(0).rank() != 0) return InvalidArgument("the condition is no scalar");
  Check(op.input(0), "an assertion fails");
  return absl::OkStatus();
}

absl::Status CheckNumerics(Op& op) {
  Check(IsFinite(op.input(0)), "a number is not finite");
  return Forward(op);
}

}  // namespace

void AddValueRules(Rules& rules) {
  rules.Add({"Identity", "IdentityN", "StopGradient", "Snapshot", "PreventGradient",
             kCopyToDeviceOp, kCopyToHostOp, kWaitForChecksOp},
            {.lower = Forward, .inputs = Rule::Inputs::kAny, .computes = false});
  rules.Add({"EnsureShape", "PlaceholderWithDefault"}, {.lower = EnsureShape, .computes = false});
  rules.Add({"Shape", "ShapeN"}, {.lower = Shapes, .computes = false});
  rules.Add({"VariableShape"},
            {.lower = VariableShape, .inputs = Rule::Inputs::kAny, .computes = false});
  rules.Add({"Size"}, {[](Op& op) { return ReturnInteger(op, op.input(0).size()); }});
  rules.Add({"Rank"}, {[](Op& op) { return ReturnInteger(op, std::ssize(op.input(0).dims())); }});
  rules.Add({"BroadcastArgs"}, {BroadcastArgs});
  rules.Add({"Assert"}, {.lower = Assert, .inputs = Rule::Inputs::kAny});
  rules.Add({xla::kShapeAssertionOp}, {Assert});
  rules.Add({"CheckNumerics"}, {CheckNumerics, ir::kRealArithmeticTypes});
}

}  // namespace runnel::lowering

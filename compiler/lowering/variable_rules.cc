#include <algorithm>

#include "common_runtime/graph/steering_reads.h"
#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"
#include "compiler/lowering/slice_rules.h"
#include "framework/ops/training/update_formulas.h"
#include "framework/ops/variable_ops.h"

namespace runnel::lowering {

// These overloads let Array stand in for a number in the optimizers' formulas.
static Array Sqrt(Array x) { return Apply(Opcode::kSqrt, {x}); }
static Array Abs(Array x) { return Apply(Opcode::kAbs, {x}); }
static Array Exp(Array x) { return Apply(Opcode::kExp, {x}); }
static Array ZeroLike(Array x) { return x.Number(0); }
static Array Sign(Array x) { return Select(x > 0, x.Number(1), Select(x < 0, x.Number(-1), x)); }

namespace {

using enum Opcode;

absl::StatusOr<size_t> VariableIndex(Op& op, int input = 0) {
  const Handle* handle = std::get_if<Handle>(&op.items()[input]);
  if (handle == nullptr) return Unimplemented("its handle is not that of a known variable");
  return handle->index;
}

absl::StatusOr<Array> ValueOf(Op& op, DataType dtype, int input = 0) {
  ASSIGN_OR_RETURN(const size_t index, VariableIndex(op, input));
  const Array value = op.context().variables[index];
  if (!ir::kValueTypes.contains(dtype)) return Unimplemented("it works on %v", dtype);
  if (!value.has_value() || value.dtype() != dtype)
    return InvalidArgument("the variable holds no %v", dtype);
  return value;
}

// Compiled code makes a new value for each variable that it may write. That is a whole copy where
// the executor would update a few rows in place, or do nothing.
bool IsCostlyToCopy(Op& op, Array variable) {
  constexpr int64_t kMostCopiedBytes = 32 << 10;
  return !op.context().may_copy_variables && variable.has_value() &&
         !op.assume().AtMost(variable.size() * static_cast<int64_t>(ElementSize(variable.dtype())),
                             kMostCopiedBytes);
}

absl::Status Store(Op& op, size_t index, Array value) {
  if (op.context().branch_depth > 0 && IsCostlyToCopy(op, op.context().variables[index]))
    return Unimplemented("it writes a large variable, which the other branches would copy");
  op.context().variables[index] = value;
  op.context().writes_variable[index] = true;
  return op.ReturnAll(Items(op.num_outputs(), Handle{index}));
}

absl::Status LowerHandle(Op& op) {
  if (op.attr(kStartsEmptyAttr).boolean())
    return Unimplemented("the variable starts with no elements");
  const std::span<const VariableSource> sources = op.context().variable_sources;
  return op.Return(Handle{static_cast<size_t>(
      std::ranges::find(sources, VariableSource::Named(op.node())) - sources.begin())});
}

absl::Status Read(Op& op) {
  ASSIGN_OR_RETURN(const size_t index, VariableIndex(op));
  ASSIGN_OR_RETURN(const Array value, ValueOf(op, op.output_dtype()));
  Context& context = op.context();
  // Once a loop has seen another call's write, a later read must not go back to an older value.
  const bool is_live = context.steering_reads.contains(&op.node()) || !context.rereads.empty();
  if (!is_live || !op.assume().AtMost(value.size(), kMostSteeringElements)) return op.Return(value);
  if (context.gpu != nullptr)
    return Unimplemented("a loop on the GPU would not see another call's write to it");
  const int callee = static_cast<int>(context.callees.size());
  context.callees.push_back(&op.step());
  context.rereads[callee] = index;
  const ir::Instruction& call = op.builder().Add(kLibraryCall, {}, {value.value()->type},
                                                 {.callee = callee, .text = op.node().op});
  return op.Return(Array(op.builder(), call.result()));
}

absl::Status Assign(Op& op) {
  ASSIGN_OR_RETURN(const size_t index, VariableIndex(op));
  if (!std::holds_alternative<Array>(op.items()[1]))
    return Unimplemented("it works on %v", op.node().input_types[1]);
  const Array old = op.context().variables[index], next = op.input(1);
  if (old.has_value() &&
      (old.dtype() != next.dtype() ||
       (op.attr("validate_shape").boolean() && !op.assume().Equal(old.dims(), next.dims()))))
    return InvalidArgument("the value does not fit the variable");
  return Store(op, index, next);
}

// Gives a variable's next value from its present one, which has the dtype of the last input.
using Update = absl::StatusOr<Array> (*)(Op&, Array, std::optional<Opcode>);

Rule Modification(std::optional<Opcode> combiner, Update update, bool is_partial = false) {
  const auto lower = [=](Op& op) -> absl::Status {
    const DataType dtype = op.node().input_types.back();
    if (combiner.has_value() && !ir::kArithmeticTypes.contains(dtype))
      return Unimplemented("it works on %v", dtype);
    ASSIGN_OR_RETURN(const size_t index, VariableIndex(op));
    ASSIGN_OR_RETURN(const Array value, ValueOf(op, dtype));
    if (is_partial && IsCostlyToCopy(op, value))
      return Unimplemented("its kernel updates a part of a large variable in place");
    ASSIGN_OR_RETURN(const Array next, update(op, value, combiner));
    return Store(op, index, next);
  };
  return {.lower = lower, .inputs = Rule::Inputs::kAny, .writes_part_of_variable = is_partial};
}

Rule PartialModification(std::optional<Opcode> combiner, Update update) {
  return Modification(combiner, update, /*is_partial=*/true);
}

absl::StatusOr<Array> Accumulate(Op& op, Array value, std::optional<Opcode> combiner) {
  if (!op.assume().Equal(value.dims(), op.input(1).dims()))
    return InvalidArgument("the update does not fit the variable");
  return Apply(*combiner, {value, Reshape(op.input(1), value.dims())});
}

absl::StatusOr<Array> Scatter(Op& op, Array value, std::optional<Opcode> combiner) {
  const Array indices = op.input(1), updates = op.input(2);
  if (value.rank() == 0 ||
      (updates.rank() > 0 &&
       !op.assume().Equal(updates.dims(), ir::Join(indices.dims(), ir::Part(value.dims(), 1)))))
    return InvalidArgument("the updates do not fit the variable");
  if (combiner == kDiv && updates.is_integral()) Check(updates != 0, "integer division by zero");
  return ScatterSlices(value, indices.dims(), {CheckedIndex(indices, value.dims()[0])}, updates,
                       combiner);
}

absl::Status Optimize(Op& op, const Optimizer& optimizer, void (*apply)(Arrays&, bool)) {
  const DataType dtype = op.attr("T").type();
  if (!ir::kRealArithmeticTypes.contains(dtype)) return Unimplemented("it works on %v", dtype);
  const Array gradient = op.input(optimizer.gradient());
  RETURN_IF_ERROR(op.CheckShapes());
  std::vector<size_t> indices;
  Arrays inputs;
  for (int i = 0; i < optimizer.variables(); ++i) {
    ASSIGN_OR_RETURN(const size_t index, VariableIndex(op, i));
    ASSIGN_OR_RETURN(const Array value, ValueOf(op, gradient.dtype(), i));
    if (std::ranges::count(indices, index) > 0 || !op.assume().Equal(value.dims(), gradient.dims()))
      return InvalidArgument("the variables do not fit the gradient");
    indices.push_back(index);
    inputs.push_back(Reshape(value, gradient.dims()));
  }
  for (int i = optimizer.variables(); i < op.num_inputs(); ++i)
    inputs.push_back(Cast(op.input(i), gradient.dtype()));
  apply(inputs, op.attr(optimizer.flag.name).boolean());
  // The first variable comes last, since its handle is the output.
  for (int i = optimizer.variables() - 1; i >= 0; --i)
    RETURN_IF_ERROR(Store(op, indices[i], inputs[i]));
  return absl::OkStatus();
}

// Sparse optimizers, and those that check their scalars, stay with the executor.
template <size_t kIndex>
void AddOptimizerRule(Rules& rules) {
  constexpr const Optimizer& kOptimizer = update::kOptimizer<kIndex>;
  if constexpr (!kOptimizer.Has(Optimizer::kChecksSigns)) {
    const auto lower = [](Op& op) {
      return Optimize(op, kOptimizer,
                      [](Arrays& inputs, bool flag) { update::Apply<kIndex>(inputs, flag); });
    };
    for (const std::string& op : kOptimizer.PlannedOps(false))
      rules.Add({op}, {.lower = lower, .inputs = Rule::Inputs::kAny});
  }
}

}  // namespace

void AddVariableRules(Rules& rules) {
  update::ForEachOptimizer([&]<size_t kIndex>() { AddOptimizerRule<kIndex>(rules); });
  const auto plumbing = [&](std::initializer_list<std::string_view> ops,
                            absl::Status (*lower)(Op&)) {
    rules.Add(ops, {.lower = lower, .inputs = Rule::Inputs::kAny, .computes = false});
  };
  plumbing({"VarHandleOp"}, LowerHandle);
  plumbing({"ReadVariableOp"}, Read);
  plumbing({"AssignVariableOp", HandleFormOf("Assign")}, Assign);
  rules.Add({"AssignAddVariableOp", HandleFormOf("AssignAdd")}, Modification(kAdd, Accumulate));
  rules.Add({"AssignSubVariableOp", HandleFormOf("AssignSub")}, Modification(kSub, Accumulate));
  rules.Add({"ResourceScatterUpdate"}, PartialModification({}, Scatter));
  rules.Add({"ResourceScatterAdd"}, PartialModification(kAdd, Scatter));
  rules.Add({"ResourceScatterSub"}, PartialModification(kSub, Scatter));
  rules.Add({"ResourceScatterMul"}, PartialModification(kMul, Scatter));
  rules.Add({"ResourceScatterDiv"}, PartialModification(kDiv, Scatter));
  rules.Add({"ResourceScatterMin"}, PartialModification(kMin, Scatter));
  rules.Add({"ResourceScatterMax"}, PartialModification(kMax, Scatter));
  rules.Add({"ResourceStridedSliceAssign"},
            PartialModification({}, [](Op& op, Array value, std::optional<Opcode> /*combiner*/) {
              return UpdateStridedSlice(op, value);
            }));
}

}  // namespace runnel::lowering

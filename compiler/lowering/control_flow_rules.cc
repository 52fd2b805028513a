#include <algorithm>
#include <memory>
#include <utility>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/carried.h"
#include "compiler/lowering/lib/loops.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/value_ops.h"

namespace runnel::lowering {
namespace {

Items From(Op& op, int first) { return {op.items().begin() + first, op.items().end()}; }

absl::StatusOr<Array> ToBool(const Item& item) {
  const Array* x = std::get_if<Array>(&item);
  if (x == nullptr) return Unimplemented("its condition has a dtype that is not compiled");
  if (x->rank() == 0) return Cast(*x, DataType::kBool);
  return Array(x->builder(), x->builder().Scalar(DataType::kBool, x->size() != 0 ? 1 : 0));
}

// Tries to narrow the signature to calls in which `index` does not select this branch, and returns
// whether that succeeded.
bool ExcludeBranch(Op& op, Array index, int branch) {
  const std::optional<Dims> known = op.context().known.Integers(index.value());
  if (!known.has_value()) return false;
  const auto taken = static_cast<size_t>(op.assume().Pin(known->front()));
  return std::cmp_not_equal(std::min(taken, op.step().callees.size() - 1), branch);
}

// Lowers a callee that may never run: a loop's body, or the branch that `index` may select. A
// callee that would always fail must not fail the compile, so it becomes a failing check, and the
// function returns no results.
absl::StatusOr<std::optional<Items>> LowerGuarded(Op& op, int callee, Items arguments,
                                                  Array index = {}) {
  const size_t outer_arrays = op.context().tensor_arrays.size();
  absl::StatusOr<Items> results =
      op.context().Lower(*op.step().callees[callee], std::move(arguments));
  op.context().tensor_arrays.resize(outer_arrays);
  for (const Item& result : results.value_or(Items())) {
    const auto* handle = std::get_if<TensorArrayHandle>(&result);
    if (handle != nullptr && handle->index >= outer_arrays)
      return Unimplemented("a TensorArray leaves the branch or iteration that made it");
  }
  if (results.ok()) return *std::move(results);
  if (!absl::IsInvalidArgument(results.status())) return results.status();
  // The callee may succeed for other sizes than the example's, so the code must not cover those.
  const Dims sizes = std::exchange(op.context().sizes_behind_failure, {});
  if (!ir::AreConstant(sizes) && !(index.has_value() && ExcludeBranch(op, index, callee))) {
    for (const Dim& size : sizes) op.assume().Pin(size);
  }
  Check({op.builder(), op.builder().Scalar(DataType::kBool, 0)}, "the function fails");
  return std::nullopt;
}

absl::Status Call(Op& op) {
  ASSIGN_OR_RETURN(Items results, op.context().Lower(*op.step().callees[0], op.items()));
  return op.ReturnAll(std::move(results));
}

absl::Status Branch(Op& op, Array index) {
  ir::Builder& b = op.builder();
  const Carried before(op.context(), {});
  std::vector<std::unique_ptr<ir::Block>> blocks;
  std::optional<Carried> first;
  std::vector<ir::Block*> failing;
  const auto lower_branch = [&](ir::Block& block) -> absl::Status {
    before.Restore(before.Flatten());
    ASSIGN_OR_RETURN(std::optional<Items> results,
                     LowerGuarded(op, static_cast<int>(blocks.size() - 1), From(op, 1), index));
    if (!results.has_value()) {
      failing.push_back(&block);
      return absl::OkStatus();
    }
    const Carried yielded(op.context(), *std::move(results));
    if (!first.has_value()) first = yielded;
    ASSIGN_OR_RETURN(const Arrays arrays, first->Conform(yielded));
    for (const Array& array : arrays) block.yields.push_back(array.value());
    return absl::OkStatus();
  };
  absl::Status status;
  ++op.context().branch_depth;
  while (status.ok() && blocks.size() < op.step().callees.size()) {
    ir::Block& block = *blocks.emplace_back(std::make_unique<ir::Block>());
    b.Within(block, [&] { status = lower_branch(block); });
  }
  --op.context().branch_depth;
  // Attach the blocks even when lowering failed. KnownValues keys its facts by each value's
  // address, so freeing the blocks here would let a later value inherit stale facts.
  ir::Instruction& choice = b.Add(Opcode::kConditional, {index.value()}, {});
  choice.blocks = std::move(blocks);
  RETURN_IF_ERROR(status);
  if (!first.has_value()) return Unimplemented("every branch fails");
  Arrays results;
  for (const Array& model : first->Flatten()) {
    results.emplace_back(b, choice.AddResult(model.value()->type));
    for (ir::Block* block : failing)
      block->yields.push_back(ir::Builder(*block).Undefined(model.value()->type));
  }
  return op.ReturnAll(first->Restore(results));
}

// Whether a branch returns only placeholders that nothing reads. The graph's passes put what they
// hoist from a loop under an If, and such a branch stands for the loop running no iterations.
bool IsUnread(const Plan* branch) {
  const auto is_unread = [&](const SlotUse& result) {
    return std::ranges::any_of(branch->steps, [&](const Step& step) {
      return step.node->attrs[kUnreadAttr].boolean() && step.node->Is("FakeParam") &&
             step.outputs[0] == result.slot;
    });
  };
  return branch != nullptr && !branch->results.empty() &&
         branch->steps.size() <= branch->results.size() &&
         std::ranges::all_of(branch->steps,
                             [](const Step& step) { return step.node->Is("FakeParam"); }) &&
         std::ranges::all_of(branch->results, is_unread);
}

// Lowers the If that guards a loop's hoisted steps. Only the first branch's results are ever read,
// so what is known about them holds after the If too.
absl::Status GuardInvariants(Op& op, Array index) {
  ir::Builder& b = op.builder();
  const Carried before(op.context(), {});
  ir::Instruction& choice = b.Add(Opcode::kConditional, {index.value()}, {});
  ir::Block &taken = *choice.blocks.emplace_back(new ir::Block),
            &skipped = *choice.blocks.emplace_back(new ir::Block);
  absl::StatusOr<Items> results;
  b.Within(taken, [&] { results = op.context().Lower(*op.step().callees[0], From(op, 1)); });
  if (absl::IsInvalidArgument(results.status()))
    return Unimplemented("the steps hoisted from a loop fail");
  RETURN_IF_ERROR(results.status());
  if (!before.IsCurrent()) return Unimplemented("the steps hoisted from a loop change the state");
  for (Item& item : *results) {
    if (std::holds_alternative<List>(item))
      return Unimplemented("the steps hoisted from a loop make a list");
    Array* array = std::get_if<Array>(&item);
    if (array == nullptr) continue;
    taken.yields.push_back(array->value());
    skipped.yields.push_back(ir::Builder(skipped).Undefined(array->value()->type));
    *array = {b, choice.AddResult(array->value()->type)};
    op.context().known.AddAlias(array->value(), taken.yields.back());
  }
  return op.ReturnAll(*std::move(results));
}

absl::Status If(Op& op) {
  ASSIGN_OR_RETURN(const Array condition, ToBool(op.items()[0]));
  const Array index = Cast(!condition, DataType::kInt32);
  return IsUnread(op.step().callees[1]->Peek()) ? GuardInvariants(op, index) : Branch(op, index);
}

absl::Status Case(Op& op) {
  if (op.input(0).rank() != 0 || op.step().callees.empty())
    return InvalidArgument("there is no branch to take");
  return Branch(op, op.input(0));
}

// Whether a loop's body hands its argument on as the result at `index`.
bool IsInvariant(const Plan& body, size_t argument, size_t index) {
  int slot = body.results[index].slot;
  for (auto step = body.steps.rbegin(); step != body.steps.rend(); ++step) {
    if (step->node->Is("Identity") && step->outputs[0] == slot) slot = step->inputs[0].slot;
  }
  return slot == body.arguments[argument];
}

// Converts between a While's operands and the state of the IR's loop. Invariant operands are left
// out of the state, so that what is known about them holds inside the loop.
class LoopState {
 public:
  LoopState(Op& op, Items operands, const Plan& body) : op_(op), operands_(std::move(operands)) {
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (!IsInvariant(body, body.arguments.size() - operands_.size() + i, i))
        varying_.push_back(i);
    }
    start_.emplace(Varying(operands_));
  }

  Arrays Start() const { return start_->Flatten(); }

  Items Unpack(std::span<const Array> arrays) const {
    Items items = operands_, restored = start_->Restore(arrays);
    for (size_t i = 0; i < varying_.size(); ++i) items[varying_[i]] = restored[i];
    return items;
  }

  absl::StatusOr<Arrays> Advance(int callee, const Arrays& now, Items first_arguments = {}) const {
    for (Item& item : Unpack(now)) first_arguments.push_back(std::move(item));
    ASSIGN_OR_RETURN(const std::optional<Items> next,
                     LowerGuarded(op_, callee, std::move(first_arguments)));
    return next.has_value() ? start_->Conform(Varying(*next)) : now;
  }

 private:
  Carried Varying(const Items& all) const {
    Items items;
    for (const size_t i : varying_) items.push_back(all[i]);
    return {op_.context(), std::move(items)};
  }

  Op& op_;
  const Items operands_;
  std::vector<size_t> varying_;
  std::optional<Carried> start_;
};

absl::StatusOr<const Plan*> BodyOf(Op& op) {
  const Plan* body = op.step().callees.back()->Peek();
  if (body == nullptr) return Unimplemented("its body is recursive or faulty");
  return body;
}

// Gives the loop whose results are `last` its node's name, for traces and listings.
void NameLoop(const Op& op, const Arrays& last) {
  if (!last.empty()) last[0].value()->source->text = op.node().name;
}

absl::Status While(Op& op) {
  ASSIGN_OR_RETURN(const Plan* body, BodyOf(op));
  const LoopState state(op, op.items(), *body);
  if (state.Start().empty()) return Unimplemented("it carries nothing");
  absl::Status status;
  const auto test = [&](const Arrays& now) -> absl::StatusOr<Array> {
    const Items arguments = state.Unpack(now);
    const Carried before(op.context(), {});
    const absl::StatusOr<Items> results = op.context().Lower(*op.step().callees[0], arguments);
    if (absl::IsInvalidArgument(results.status())) return Unimplemented("its condition fails");
    RETURN_IF_ERROR(results.status());
    if (!before.IsCurrent())
      return Unimplemented("its condition changes a variable or a TensorArray");
    return ToBool(results->front());
  };
  const Arrays last = WhileLoop(
      state.Start(),
      [&](const Arrays& now) {
        const absl::StatusOr<Array> goes_on = test(now);
        status.Update(goes_on.status());
        return goes_on.value_or(now[0]);
      },
      [&](const Arrays& now) {
        const absl::StatusOr<Arrays> next = status.ok() ? state.Advance(1, now) : now;
        status.Update(next.status());
        return next.value_or(now);
      });
  RETURN_IF_ERROR(status);
  NameLoop(op, last);
  return op.ReturnAll(state.Unpack(last));
}

absl::Status For(Op& op) {
  ASSIGN_OR_RETURN(const Plan* body, BodyOf(op));
  Dims range;
  for (int i = 0; i < 3; ++i) {
    if (op.input(i).rank() != 0) return InvalidArgument("start, limit and delta must be scalars");
    ASSIGN_OR_RETURN(const Dims number, op.Known(i));
    range.push_back(number[0]);
  }
  const int64_t delta = op.assume().Pin(range[2]);
  const Dim distance = delta < 0 ? range[0] - range[1] : range[1] - range[0];
  if (!op.assume().AtMost(0, distance) || (delta == 0 && op.assume().Pin(distance) != 0))
    return InvalidArgument("delta does not lead to the limit");
  const int64_t stride = std::max<int64_t>(std::abs(delta), 1);
  const LoopState state(op, From(op, 3), *body);
  absl::Status status;
  const Arrays last = ForEachIndex(
      op.builder(), DataType::kInt64, op.assume().Quotient(distance + stride - 1, stride),
      state.Start(), [&](Array iteration, const Arrays& now) {
        const absl::StatusOr<Arrays> next =
            state.Advance(0, now, {op.input(0) + Cast(iteration, DataType::kInt32) * op.input(2)});
        status = next.status();
        return next.value_or(now);
      });
  RETURN_IF_ERROR(status);
  NameLoop(op, last);
  return op.ReturnAll(state.Unpack(last));
}

absl::Status LowerToBool(Op& op) { return op.Return(*ToBool(op.items()[0])); }

absl::Status DeviceIndex(Op& op) {
  const std::span<const std::string> names = op.attr("device_names").strings();
  return op.Return(Array(
      op.builder(),
      op.builder().Integer(DataType::kInt32, std::ranges::find(names, "CPU") - names.begin())));
}

}  // namespace

void AddControlFlowRules(Rules& rules) {
  const auto add = [&](std::initializer_list<std::string_view> ops, absl::Status (*lower)(Op&)) {
    rules.Add(ops, {.lower = lower, .inputs = Rule::Inputs::kAny, .computes = false});
  };
  add({"PartitionedCall", "StatefulPartitionedCall"}, Call);
  add({"If", "StatelessIf"}, If);
  add({"Case", "StatelessCase"}, Case);
  add({"While", "StatelessWhile"}, While);
  add({"For"}, For);
  add({"DeviceIndex"}, DeviceIndex);
  add({"FakeParam"}, [](Op& /*op*/) { return Unimplemented("its value may be read"); });
  rules.Add({"ToBool"}, {LowerToBool});
}

}  // namespace runnel::lowering

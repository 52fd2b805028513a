#include <algorithm>
#include <span>
#include <vector>

#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/branching.h"
#include "kernels/common/common_kernels.h"

namespace runnel {
namespace {

using Arguments = FunctionRunner::Arguments;

// The tensors on their way into and out of a node's callees. The node takes over its inputs where
// it can, so that a callee may update them in place. The storage lasts from run to run.
class Operands {
 public:
  // Leaves `spare` empty places before the inputs from `first_input` on.
  Operands(KernelContext& c, int first_input, int spare = 0)
      : c_(c),
        tensors_(c.state<std::vector<Tensor>>()),
        count_(spare + c.num_inputs() - first_input) {
    tensors_.resize(std::max<size_t>(count_, spare + c.num_outputs()));
    for (int i = first_input; i < c.num_inputs(); ++i)
      tensors_[spare + i - first_input] = c.TakeInput(i);
  }
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  ~Operands() {
    for (Tensor& tensor : tensors_) c_.buffers().Release(tensor);
  }

  std::span<Tensor> arguments() { return std::span(tensors_).first(count_); }
  std::span<Tensor> results() { return std::span(tensors_).last(c_.num_outputs()); }

  absl::Status Advance(int callee) {
    return c_.function(callee).Call(c_.run(), arguments(), Arguments::kConsume, results());
  }

  absl::Status Finish() {
    for (int i = 0; i < c_.num_outputs(); ++i) c_.output(i) = std::move(results()[i]);
    return absl::OkStatus();
  }

 private:
  KernelContext& c_;
  std::vector<Tensor>& tensors_;
  size_t count_;
};

absl::Status CallOne(KernelContext& c, int callee, int first_input) {
  Operands operands(c, first_input);
  RETURN_IF_ERROR(operands.Advance(callee));
  return operands.Finish();
}

absl::Status Call(KernelContext& c) { return CallOne(c, 0, 0); }

absl::Status If(KernelContext& c) {
  ASSIGN_OR_RETURN(const int branch, IfBranch(c.input(0)));
  return CallOne(c, branch, 1);
}

absl::Status Case(KernelContext& c) {
  ASSIGN_OR_RETURN(const int branch, CaseBranch(c.input(0), c.num_functions()));
  return CallOne(c, branch, 1);
}

absl::Status RunCondition(KernelContext& c, Operands& state, Tensor& condition) {
  const tracing::Span span(tracing::Kind::kIteration, "condition");
  return c.function(0).Call(c.run(), state.arguments(), Arguments::kKeep, {&condition, 1});
}

absl::Status RunBody(Operands& state, int callee) {
  const tracing::Span span(tracing::Kind::kIteration, "body");
  return state.Advance(callee);
}

absl::Status While(KernelContext& c) {
  Operands state(c, 0);
  for (Tensor condition;;) {
    RETURN_IF_ERROR(RunCondition(c, state, condition));
    ASSIGN_OR_RETURN(const bool goes_on, ToBool(condition));
    c.buffers().Release(condition);
    if (!goes_on) return state.Finish();
    RETURN_IF_ERROR(RunBody(state, 1));
  }
}

absl::Status For(KernelContext& c) {
  for (int i = 0; i < 3; ++i) {
    if (c.input(i).rank() != 0)
      return InvalidArgument("start, limit and delta must be scalars, but one has shape %v",
                             c.input(i).shape());
  }
  const int64_t start = c.input(0).IntAt(0), limit = c.input(1).IntAt(0),
                delta = c.input(2).IntAt(0);
  if (start != limit && (delta == 0 || (delta > 0) != (start < limit))) {
    return InvalidArgument("a delta of %d does not lead from start %d to limit %d", delta, start,
                           limit);
  }
  Operands state(c, 3, 1);
  for (int64_t index = start; delta > 0 ? index < limit : index > limit; index += delta) {
    ASSIGN_OR_RETURN(state.arguments()[0], c.buffers().Allocate(DataType::kInt32, {}));
    *state.arguments()[0].data<int32_t>() = static_cast<int32_t>(index);
    RETURN_IF_ERROR(RunBody(state, 0));
  }
  return state.Finish();
}

absl::Status ToBoolKernel(KernelContext& c) {
  ASSIGN_OR_RETURN(*c.output(0).data<bool>(), ToBool(c.input(0)));
  return absl::OkStatus();
}

// Exporters use it to choose among implementations. The CPU's is in ordinary ops, which every
// device of Runnel's can run.
absl::Status DeviceIndex(KernelContext& c) {
  const std::span<const std::string> names = c.attr("device_names").strings();
  *c.output(0).data<int32_t>() =
      static_cast<int32_t>(std::ranges::find(names, "CPU") - names.begin());
  return absl::OkStatus();
}

absl::Status Switch(KernelContext& c) {
  const int side = c.input(1).scalar<bool>() ? 1 : 0;
  c.output(side) = c.TakeInput(0);
  return absl::OkStatus();
}

absl::Status Merge(KernelContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) {
    if (!c.input(i).has_value()) continue;
    c.output(0) = c.TakeInput(i);
    RETURN_IF_ERROR(c.AllocateOutput(1, {}));
    *c.output(1).data<int32_t>() = i;
    return absl::OkStatus();
  }
  return InvalidArgument("there is nothing to merge");
}

// Loops have become While nodes by now.
absl::Status OutsideLoop(KernelContext& /*c*/) {
  return InvalidArgument("it is not part of a well-formed loop");
}

}  // namespace

void RegisterControlFlowKernels(KernelRegistry& kernels) {
  const auto add = [&](std::initializer_list<std::string_view> ops, KernelFunction function) {
    for (const std::string_view op : ops)
      kernels.AddFactory(op, [function](const Node& /*node*/) {
        return MakeKernel(function, Outputs::kSetByKernel);
      });
  };
  add({"PartitionedCall", "StatefulPartitionedCall"}, Call);
  add({"If", "StatelessIf"}, If);
  add({"Case", "StatelessCase"}, Case);
  add({"While", "StatelessWhile"}, While);
  add({"For"}, For);
  add({"Switch"}, Switch);
  add({"Merge"}, Merge);
  add({"Exit", "NextIteration", "LoopCond"}, OutsideLoop);
  kernels.Add("ToBool", ToBoolKernel);
  kernels.Add("DeviceIndex", DeviceIndex);
}

}  // namespace runnel

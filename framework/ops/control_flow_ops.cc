#include <string>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/core_ops.h"

namespace runnel {
namespace {

absl::Status SwitchShape(ShapeContext& c) {
  c.set_output(0, c.input(0));
  c.set_output(1, c.input(0));
  return c.RequireRank(1, 0, "the predicate");
}

// At run time a dead input has no shape, so this function checks only the static shapes.
absl::Status MergeShape(ShapeContext& c) {
  if (c.num_inputs() == 0 || c.is_concrete()) return absl::OkStatus();
  c.set_output(0, c.input(0));
  for (int i = 1; i < c.num_inputs(); ++i) c.set_output(0, CommonShape(c.output(0), c.input(i)));
  c.set_output(1, {});
  return absl::OkStatus();
}

void DefineFunctionalOps(OpRegistry& ops) {
  for (const bool stateless : {false, true}) {
    const std::string prefix = stateless ? "Stateless" : "";
    const auto define = [&](const std::string& name, std::string_view signature) -> OpDef& {
      OpDef& op = ops.Define(name, signature).Stateful(Effect::kOfCallees);
      op.is_stateful = !stateless;
      return op;
    };
    constexpr std::string_view kShapes = "output_shapes: list(shape) = []";
    define(prefix + "While", "(input: list T) -> (output: list T)")
        .Attrs({"cond: func", "body: func", kShapes, "parallel_iterations: int = 10"});
    define(prefix + "If", "(cond: Tcond, input: list Tin) -> (output: list Tout)")
        .Attrs({"then_branch: func", "else_branch: func", kShapes});
    define(prefix + "Case", "(branch_index: int32, input: list Tin) -> (output: list Tout)")
        .Attrs({"branches: list(func)", kShapes});
    define(stateless ? "PartitionedCall" : "StatefulPartitionedCall",
           "(args: list Tin) -> (output: list Tout)")
        .Attrs({"f: func", "config: string = ''", "config_proto: string = ''",
                "executor_type: string = ''"});
  }
  // For has no stateless version that would promise that its body writes nothing, so it is assumed
  // to write.
  ops.Define("For", "(start: int32, limit: int32, delta: int32, input: list T) -> (output: list T)")
      .Attrs({"body: func"})
      .Stateful(Effect::kOfCallees);
  // The legalizer replaces SymbolicGradient with a call of a function that it derives from `f`.
  ops.Define("SymbolicGradient", "(input: list Tin) -> (output: list Tout)").Attrs({"f: func"});
  ops.Define("ToBool", "(input: T) -> (output: bool)").Shapes(ScalarOutputs).WithUnknownRanks();
  ops.Define("DeviceIndex", "() -> (index: int32)")
      .Attrs({"device_names: list(string)"})
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kNone);
}

void DefineBatchFunction(OpRegistry& ops) {
  OpDef& op = ops.Define(
      "BatchFunction",
      "(in_tensors: list Tin, captured_tensors: list Tcaptured) -> (out_tensors: list Tout)");
  op.Attrs({"f: func", "num_batch_threads: int", "max_batch_size: int", "batch_timeout_micros: int",
            "max_enqueued_batches: int = 10", "allowed_batch_sizes: list(int) = []",
            "container: string = ''", "shared_name: string = ''", "batching_queue: string = ''",
            "low_priority_max_batch_size: int = 0", "low_priority_batch_timeout_micros: int = 0",
            "low_priority_allowed_batch_sizes: list(int) = []",
            "low_priority_max_enqueued_batches: int = 0",
            "mixed_priority_policy: string = low_priority_padding_with_max_batch_size",
            "batch_padding_policy: string = PAD_UP", "enable_large_batch_splitting: bool = false"});
  op.effect = Effect::kOfCallees;
}

void DefineDataflowOps(OpRegistry& ops) {
  for (const bool is_ref : {false, true}) {
    const auto define = [&](const std::string& name, std::string_view signature) -> OpDef& {
      OpDef& op = ops.Define(is_ref ? "Ref" + name : name, signature);
      for (ArgDef& arg : op.inputs) arg.is_ref = is_ref && arg.type_attr == "T";
      for (ArgDef& arg : op.outputs) arg.is_ref = is_ref && arg.type_attr == "T";
      return op;
    };
    constexpr std::string_view kForward = "(data: T) -> (output: T)";
    define("Switch", "(data: T, pred: bool) -> (output_false: T, output_true: T)")
        .Shapes(SwitchShape)
        .WithUnknownRanks();
    define("Merge", "(inputs: N * T) -> (output: T, value_index: int32)").Shapes(MergeShape);
    define("Enter", kForward)
        .Attrs({"frame_name: string", "is_constant: bool = false", "parallel_iterations: int = 10"})
        .Shapes(SameShapeAsInput);
    define("Exit", kForward).Shapes(SameShapeAsInput);
    define("NextIteration", kForward).Shapes(SameShapeAsInput);
  }
  ops.Define("RefIdentity", "(input: ref T) -> (output: ref T)").Shapes(SameShapeAsInput);
  ops.Define("LoopCond", "(input: bool) -> (output: bool)").Shapes(SameShapeAsInput);
  ops.Define("ControlTrigger", "() -> ()");
}

}  // namespace

void DefineControlFlowOps(OpRegistry& ops) {
  DefineFunctionalOps(ops);
  DefineBatchFunction(ops);
  DefineDataflowOps(ops);
}

}  // namespace runnel

#include "framework/ops/variable_ops.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gather_ops.h"

namespace runnel {
namespace {

// A read copies nothing, so the ops that are composed from one are as fast as dedicated kernels
// would be.
Edge ReadVariable(Composer& c) {
  return c.Add("ReadVariableOp", {c.input(0)}, {{"dtype", c.attr("dtype")}});
}

void ComposeResourceGather(Composer& c) {
  const AttrValue& batch_dims = c.attr("batch_dims");
  const Edge axis = c.Constant(Tensor::Scalar(batch_dims.integer()));
  c.SetOutputs({c.Add("GatherV2", {ReadVariable(c), c.input(1), axis},
                      {{"batch_dims", batch_dims}, {std::string(kChecksEmptyAttr), true}})});
}

void ComposeResourceGatherNd(Composer& c) {
  c.SetOutputs({c.Add("GatherNd", {ReadVariable(c), c.input(1)})});
}

void ComposeScatterNdNonAliasingAdd(Composer& c) {
  c.SetOutputs({c.Add("TensorScatterAdd", c.node().inputs, c.node().attrs)});
}

absl::Status VariableShape(ShapeContext& c) {
  c.set_output(0, c.attr("shape").shape());
  return absl::OkStatus();
}

absl::Status AssignShape(ShapeContext& c) {
  c.set_output(0, c.input(1));
  return absl::OkStatus();
}

void DefineResourceOps(OpRegistry& ops) {
  ops.Define("VarHandleOp", "() -> (resource: resource)")
      .Attrs({"dtype: type", "shape: shape", "container: string = ''", "shared_name: string = ''",
              "debug_name: string = ''", "allowed_devices: list(string) = []"})
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kReads);
  ops.Define(kAnonymousHandleOp, "() -> (resource: resource)")
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kWrites);
  const auto reader = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kReads);
  };
  reader("ReadVariableOp", "(resource: resource) -> (value: dtype)");
  reader("VarIsInitializedOp", "(resource: resource) -> (is_initialized: bool)")
      .Shapes(ScalarOutputs);
  reader("VariableShape", "(input: resource) -> (output: out_type)")
      .Attrs({"out_type: index = int32"});
  reader("DisableCopyOnRead", "(resource: resource) -> ()");
  constexpr std::string_view kGather = "(resource: resource, indices: Tindices) -> (output: dtype)";
  reader("ResourceGather", kGather)
      .Attrs({"Tindices: index", "batch_dims: int = 0", "validate_indices: bool = true"})
      .ComposedBy(ComposeResourceGather);
  reader("ResourceGatherNd", kGather)
      .Attrs({"Tindices: index"})
      .ComposedBy(ComposeResourceGatherNd);

  const auto writer = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kWrites);
  };
  constexpr std::string_view kAssign = "(resource: resource, value: dtype) -> ()";
  writer("AssignVariableOp", kAssign).Attrs({"validate_shape: bool = false"});
  writer("AssignAddVariableOp", kAssign);
  writer("AssignSubVariableOp", kAssign);
  writer("ResourceCountUpTo", "(resource: resource) -> (output: T)")
      .Attrs({"T: index", "limit: int"});
  writer("DestroyResourceOp", "(resource: resource) -> ()")
      .Attrs({"ignore_lookup_error: bool = true"});
}

void DefineReferenceOps(OpRegistry& ops) {
  for (const char* name : {"Variable", "VariableV2"}) {
    ops.Define(name, "() -> (ref: ref dtype)")
        .Attrs({"shape: shape", "container: string = ''", "shared_name: string = ''"})
        .Shapes(VariableShape)
        .Stateful(Effect::kReads);
  }
  ops.Define("IsVariableInitialized", "(ref: ref dtype) -> (is_initialized: bool)")
      .Shapes(ScalarOutputs)
      .WithUnknownRanks()
      .effect = Effect::kReads;
  constexpr std::string_view kAssign = "(ref: ref T, value: T) -> (output_ref: ref T)";
  DefineHandleForm(ops, ops.Define("Assign", kAssign)
                            .Attrs({"validate_shape: bool = true", "use_locking: bool = true"})
                            .Shapes(AssignShape)
                            .WithUnknownRanks());
  for (const char* name : {"AssignAdd", "AssignSub"}) {
    DefineHandleForm(ops, ops.Define(name, kAssign)
                              .Attrs({"T: numeric", "use_locking: bool = false"})
                              .Shapes(AssignShape)
                              .WithUnknownRanks());
  }
  DefineHandleForm(ops, ops.Define("CountUpTo", "(ref: ref T) -> (output: T)")
                            .Attrs({"T: index", "limit: int"})
                            .Shapes(ScalarOutputs));
  DefineHandleForm(ops, ops.Define("TemporaryVariable", "() -> (ref: ref dtype)")
                            .Attrs({"shape: shape", "var_name: string = ''"})
                            .Shapes(VariableShape)
                            .Stateful(Effect::kWrites));
  DefineHandleForm(ops, ops.Define("DestroyTemporaryVariable", "(ref: ref T) -> (value: T)")
                            .Attrs({"var_name: string"})
                            .Shapes(SameShapeAsInput));
}

void DefineScatterOps(OpRegistry& ops) {
  constexpr std::string_view kIndices = "Tindices: index",
                             kPolicy = "bad_indices_policy: string = ''";
  const auto of_reference = [&](std::string_view combiner) -> OpDef& {
    return ops
        .Define(absl::StrCat("Scatter", combiner),
                "(ref: ref T, indices: Tindices, updates: T) -> (output_ref: ref T)")
        .Attrs({kIndices, combiner.ends_with("Update") ? "use_locking: bool = true"
                                                       : "use_locking: bool = false"})
        .Shapes(SameShapeAsInput);
  };
  for (const char* combiner : kRowCombiners) {
    DefineHandleForm(ops, of_reference(combiner));
    ops.Define(absl::StrCat("ResourceScatter", combiner),
               "(resource: resource, indices: Tindices, updates: dtype) -> ()")
        .Attrs({kIndices})
        .Stateful(Effect::kWrites);
  }
  for (const char* combiner : kNdCombiners) {
    DefineHandleForm(ops, of_reference(combiner).Attrs({kPolicy}));
    ops.Define(absl::StrCat("ResourceScatter", combiner),
               "(ref: resource, indices: Tindices, updates: T) -> ()")
        .Attrs({kIndices, "use_locking: bool = true", kPolicy})
        .Stateful(Effect::kWrites);
  }
  ops.Define("ScatterNdNonAliasingAdd", "(input: T, indices: Tindices, updates: T) -> (output: T)")
      .Attrs({"T: plain", kIndices, kPolicy})
      .Shapes(SameShapeAsInput)
      .ComposedBy(ComposeScatterNdNonAliasingAdd);
}

void DefineCheckpointOps(OpRegistry& ops) {
  ops.Define("RestoreV2",
             "(prefix: string, tensor_names: string, shape_and_slices: string) -> (tensors: list "
             "dtypes)")
      .Stateful(Effect::kReads);
  ops.Define("SaveV2",
             "(prefix: string, tensor_names: string, shape_and_slices: string, tensors: list "
             "dtypes) -> ()")
      .Stateful(Effect::kWrites);
  ops.Define("MergeV2Checkpoints",
             "(checkpoint_prefixes: string, destination_prefix: string) -> ()")
      .Attrs({"delete_old_dirs: bool = true", "allow_missing_files: bool = false"})
      .Shapes([](ShapeContext& c) {
        RETURN_IF_ERROR(c.RequireRank(0, 1, "checkpoint_prefixes"));
        return c.RequireRank(1, 0, "destination_prefix");
      })
      .Stateful(Effect::kWrites);
}

}  // namespace

std::string HandleFormOf(std::string_view op) { return absl::StrCat("_", op, "Ref"); }

bool IsHandleForm(std::string_view op) { return op.starts_with("_") && op.ends_with("Ref"); }

OpDef& DefineHandleForm(OpRegistry& ops, OpDef& op) {
  op.effect = Effect::kWrites;
  OpDef& form = ops.Define(HandleFormOf(op.name), "() -> ()").Stateful(Effect::kWrites);
  form.inputs = op.inputs;
  form.outputs = op.outputs;
  form.attrs = op.attrs;
  for (std::vector<ArgDef>* args : {&form.inputs, &form.outputs}) {
    for (ArgDef& arg : *args) {
      if (arg.is_ref) arg = {.name = arg.name, .type = DataType::kResource};
    }
  }
  return form;
}

void DefineVariableOps(OpRegistry& ops) {
  DefineResourceOps(ops);
  DefineReferenceOps(ops);
  DefineScatterOps(ops);
  DefineCheckpointOps(ops);
}

}  // namespace runnel

#include "framework/ops/variable_ops.h"

#include <string>

#include "framework/graph_builder.h"
#include "framework/ops/gather_ops.h"
#include "framework/shape_context.h"

namespace runnel {
namespace {

// A read copies nothing, so these are as fast as kernels of their own would be.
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
  for (const char* combiner : {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max"}) {
    writer(std::string("ResourceScatter") + combiner,
           "(resource: resource, indices: Tindices, updates: dtype) -> ()")
        .Attrs({"Tindices: index"});
  }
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
  ops.Define("Assign", kAssign)
      .Attrs({"validate_shape: bool = true", "use_locking: bool = true"})
      .Shapes(AssignShape)
      .WithUnknownRanks()
      .effect = Effect::kWrites;
  for (const char* name : {"AssignAdd", "AssignSub"}) {
    ops.Define(name, kAssign)
        .Attrs({"T: numeric", "use_locking: bool = false"})
        .Shapes(AssignShape)
        .WithUnknownRanks()
        .effect = Effect::kWrites;
  }
  for (const std::string_view name : {kAssignRefOp, kAssignAddRefOp, kAssignSubRefOp}) {
    ops.Define(name, "(ref: resource, value: T) -> (output_ref: resource)")
        .Stateful(Effect::kWrites);
  }
}

}  // namespace

void DefineVariableOps(OpRegistry& ops) {
  DefineResourceOps(ops);
  DefineReferenceOps(ops);
  ops.Define("RestoreV2",
             "(prefix: string, tensor_names: string, shape_and_slices: string) -> (tensors: list "
             "dtypes)")
      .Stateful(Effect::kReads);
}

}  // namespace runnel

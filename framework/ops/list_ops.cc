#include "absl/strings/str_cat.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/core_ops.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

void DefineTensorListOps(OpRegistry& ops) {
  const auto make = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Attrs({"element_dtype: type", "shape_type: index"});
  };
  make("EmptyTensorList",
       "(element_shape: shape_type, max_num_elements: int32) -> (handle: variant)");
  make("TensorListReserve",
       "(element_shape: shape_type, num_elements: int32) -> (handle: variant)");
  make("TensorListFromTensor",
       "(tensor: element_dtype, element_shape: shape_type) -> (output_handle: variant)");
  make("TensorListSplit",
       "(tensor: element_dtype, element_shape: shape_type, lengths: int64) -> (output_handle: "
       "variant)");
  make("TensorListScatter",
       "(tensor: element_dtype, indices: int32, element_shape: shape_type) -> (output_handle: "
       "variant)");
  make("TensorListScatterV2",
       "(tensor: element_dtype, indices: int32, element_shape: shape_type, num_elements: int32) -> "
       "(output_handle: variant)");

  const auto update = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).UpdatesFirstInput();
  };
  update("TensorListPushBack",
         "(input_handle: variant, tensor: element_dtype) -> (output_handle: variant)");
  update("TensorListPushBackBatch",
         "(input_handles: variant, tensor: element_dtype) -> (output_handles: variant)");
  update("TensorListPopBack",
         "(input_handle: variant, element_shape: int32) -> (output_handle: variant, tensor: "
         "element_dtype)");
  update("TensorListSetItem",
         "(input_handle: variant, index: int32, item: element_dtype) -> (output_handle: variant)")
      .Attrs({"resize_if_index_out_of_bounds: bool = false"});
  update("TensorListResize", "(input_handle: variant, size: int32) -> (output_handle: variant)");
  update(
      "TensorListScatterIntoExistingList",
      "(input_handle: variant, tensor: element_dtype, indices: int32) -> (output_handle: variant)");
  update("TensorListConcatLists", "(input_a: variant, input_b: variant) -> (output: variant)")
      .Attrs({"element_dtype: type"});

  ops.Define("TensorListLength", "(input_handle: variant) -> (length: int32)")
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
  ops.Define("TensorListElementShape", "(input_handle: variant) -> (element_shape: shape_type)")
      .Attrs({"shape_type: index"});
  ops.Define(
      "TensorListGetItem",
      "(input_handle: variant, index: int32, element_shape: int32) -> (item: element_dtype)");
  ops.Define("TensorListStack",
             "(input_handle: variant, element_shape: int32) -> (tensor: element_dtype)")
      .Attrs({"num_elements: int = -1"});
  ops.Define(
      "TensorListGather",
      "(input_handle: variant, indices: int32, element_shape: int32) -> (values: element_dtype)");
  ops.Define("TensorListConcat",
             "(input_handle: variant) -> (tensor: element_dtype, lengths: int64)")
      .Attrs({"element_shape: shape = unknown"});
  make("TensorListConcatV2",
       "(input_handle: variant, element_shape: shape_type, leading_dims: int64) -> (tensor: "
       "element_dtype, lengths: int64)");
}

void DefineOptionalOps(OpRegistry& ops) {
  ops.Define("OptionalNone", "() -> (optional: variant)").Shapes(ScalarOutputs);
  ops.Define("OptionalFromValue", "(components: list Toutput_types) -> (optional: variant)");
  ops.Define("OptionalHasValue", "(optional: variant) -> (has_value: bool)")
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
  ops.Define("OptionalGetValue", "(optional: variant) -> (components: list output_types)")
      .Attrs({"output_shapes: list(shape)"});
}

// Defines the two versions of a TensorArray op before V3, in which a string or a reference to one
// stood for the array. Legalization turns them into `modern`.
void DefineOldForms(OpRegistry& ops, const OpDef& modern) {
  const std::string stem = modern.name.substr(0, modern.name.rfind("V3"));
  const bool gives_handle =
      !modern.outputs.empty() && modern.outputs[0].type == DataType::kResource;
  for (const bool is_ref : {false, true}) {
    OpDef& op = ops.Define(is_ref ? stem : stem + "V2", "() -> ()");
    op.inputs = modern.inputs;
    op.outputs = modern.outputs;
    op.attrs = modern.attrs;
    op.effect = modern.effect;
    op.is_stateful = gives_handle;
    std::erase_if(op.attrs,
                  [](const AttrDef& attr) { return attr.name == "identical_element_shapes"; });
    if (gives_handle) op.outputs = {{op.outputs[0].name, DataType::kString}};
    if (op.inputs[0].type == DataType::kResource) op.inputs[0].type = DataType::kString;
    (gives_handle ? op.outputs : op.inputs)[0].is_ref = is_ref;
  }
}

void DefineTensorArrayOps(OpRegistry& ops) {
  // An array lives in its handle, and the flow values order its uses, so no TensorArray op needs to
  // count as a write.
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Stateful(Effect::kReads);
  };
  constexpr std::string_view kElementShape = "element_shape: shape = unknown";
  define("TensorArrayV3", "(size: int32) -> (handle: resource, flow: float32)")
      .Attrs({"dtype: type", kElementShape, "dynamic_size: bool = false",
              "clear_after_read: bool = true", "identical_element_shapes: bool = false",
              "tensor_array_name: string = ''"});
  define("TensorArrayWriteV3",
         "(handle: resource, index: int32, value: T, flow_in: float32) -> (flow_out: float32)");
  define("TensorArrayReadV3",
         "(handle: resource, index: int32, flow_in: float32) -> (value: dtype)");
  define("TensorArrayScatterV3",
         "(handle: resource, indices: int32, value: T, flow_in: float32) -> (flow_out: float32)");
  define("TensorArrayGatherV3",
         "(handle: resource, indices: int32, flow_in: float32) -> (value: dtype)")
      .Attrs({kElementShape});
  define("TensorArraySplitV3",
         "(handle: resource, value: T, lengths: int64, flow_in: float32) -> (flow_out: float32)");
  define("TensorArrayConcatV3",
         "(handle: resource, flow_in: float32) -> (value: dtype, lengths: int64)")
      .Attrs({"element_shape_except0: shape = unknown"});
  define("TensorArraySizeV3", "(handle: resource, flow_in: float32) -> (size: int32)");
  define("TensorArrayCloseV3", "(handle: resource) -> ()");
  define("TensorArrayGradV3",
         "(handle: resource, flow_in: float32) -> (grad_handle: resource, flow_out: float32)")
      .Attrs({"source: string"});
  define("TensorArrayGradWithShape",
         "(handle: resource, flow_in: float32, shape_to_prepend: int32) -> (grad_handle: resource, "
         "flow_out: float32)")
      .Attrs({"source: string"});

  for (const char* verb :
       {"", "Write", "Read", "Scatter", "Gather", "Split", "Concat", "Size", "Close", "Grad"})
    DefineOldForms(ops, *ops.Find(absl::StrCat("TensorArray", verb, "V3")));
  ops.Define("TensorArrayPack", "(handle: ref string, flow_in: float32) -> (value: dtype)")
      .Attrs({kElementShape});
  ops.Define("TensorArrayUnpack",
             "(handle: ref string, value: T, flow_in: float32) -> (flow_out: float32)");
}

// No flow value orders the uses of a stack, so they are writes.
void DefineStackOps(OpRegistry& ops) {
  ops.Define("StackV2", "(max_size: int32) -> (handle: resource)")
      .Attrs({"elem_type: type", "stack_name: string = ''"})
      .Stateful(Effect::kReads);
  ops.Define("StackPushV2", "(handle: resource, elem: T) -> (output: T)")
      .Attrs({"swap_memory: bool = false"})
      .Stateful(Effect::kWrites);
  ops.Define("StackPopV2", "(handle: resource) -> (elem: elem_type)").Stateful(Effect::kWrites);
  ops.Define("StackCloseV2", "(handle: resource) -> ()").Stateful(Effect::kWrites);

  // Until TensorFlow 1.3, a reference stood for the stack.
  DefineHandleForm(ops, ops.Define("Stack", "() -> (handle: ref string)")
                            .Attrs({"elem_type: type", "stack_name: string = ''"})
                            .Stateful(Effect::kWrites));
  DefineHandleForm(ops, ops.Define("StackPush", "(handle: ref string, elem: T) -> (output: T)")
                            .Attrs({"swap_memory: bool = false"}));
  DefineHandleForm(ops, ops.Define("StackPop", "(handle: ref string) -> (elem: elem_type)"));
  DefineHandleForm(ops, ops.Define("StackClose", "(handle: ref string) -> ()"));
}

}  // namespace

void DefineListOps(OpRegistry& ops) {
  DefineTensorListOps(ops);
  DefineOptionalOps(ops);
  DefineTensorArrayOps(ops);
  DefineStackOps(ops);
}

}  // namespace runnel

#include "tools/ops/probe.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "common_runtime/legalize/legalize.h"
#include "common_runtime/legalize/xla_graph_ops.h"
#include "compiler/lowering/all_rules.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "framework/ops/standard_ops.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "kernels/gpu/simulator/simulated_platform.h"

namespace runnel {
namespace {

// A dtype for an attribute that has no default, as near to `data` as it allows.
DataType Companion(const AttrDef& attr, DataType data) {
  for (const DataType dtype :
       {data, DataType::kFloat32, DataType::kInt64, DataType::kComplex64, DataType::kQint8}) {
    if (attr.allowed_types.empty() || attr.allowed_types.contains(dtype)) return dtype;
  }
  return data;
}

AttrValue TypicalValue(const OpDef& op, const AttrDef& attr, DataType data) {
  const size_t rank = op.name.find("3D") == std::string::npos ? 4 : 5;
  switch (attr.kind) {
    case AttrKind::kType:
      if (attr.is_list) return std::vector{Companion(attr, data)};
      return Companion(attr, data);
    case AttrKind::kInt:
      return attr.is_list                ? AttrValue(std::vector<int64_t>(rank, 1))
             : attr.name == "block_size" ? 2
                                         : 1;
    case AttrKind::kFloat:
      return attr.is_list ? AttrValue() : 1.0F;
    case AttrKind::kBool:
      return false;
    case AttrKind::kString:
      if (attr.is_list) return std::vector<std::string>{""};
      return attr.allowed_strings.empty() ? "" : attr.allowed_strings[0];
    case AttrKind::kShape:
      return attr.is_list ? AttrValue(std::vector<Shape>(1)) : Shape();
    case AttrKind::kTensor:
      return Literal::Of(Tensor::Allocate(data, {0}).value_or(Tensor()));
    case AttrKind::kFunction:
      if (attr.is_list) return std::vector<FunctionRef>(1);
      return FunctionRef();
    default:
      return {};
  }
}

Edge AddTypicalInput(Region& region, const OpDef& op, const ArgDef& arg, DataType type) {
  GraphBuilder builder(region.graph, StandardOps());
  if (op.name.starts_with("TensorArray") && arg.name == "handle" && type == DataType::kString) {
    return builder.Add(arg.is_ref ? "TensorArray" : "TensorArrayV2",
                       {AddArgument(region, "size", DataType::kInt32)->output()},
                       {{"dtype", DataType::kFloat32}});
  }
  return arg.is_ref ? builder.Add("VariableV2", {}, {{"dtype", type}, {"shape", Shape()}})
                    : AddArgument(region, arg.name, type)->output();
}

// `given` has the attributes that are not to be typical.
Node* AddTypicalNode(Region& region, const OpDef& op, DataType dtype, const AttrMap& given) {
  AttrMap attrs;
  for (const AttrDef& attr : op.attrs) {
    if (&attr == DataTypeAttr(op)) {
      attrs.Set(attr.name, dtype);
    } else if (const AttrValue* value = given.Find(attr.name)) {
      attrs.Set(attr.name, *value);
    } else {
      attrs.Set(attr.name, attr.default_value.value_or(TypicalValue(op, attr, dtype)));
    }
  }
  std::vector<Edge> inputs;
  for (const ArgDef& arg : op.inputs) {
    std::vector<DataType> types;
    AppendArgTypes(arg, attrs, types).IgnoreError();
    for (const DataType type : types) inputs.push_back(AddTypicalInput(region, op, arg, type));
  }
  return GraphBuilder(region.graph, StandardOps()).AddNode(op.name, inputs, attrs);
}

BackEnds ProbeWith(const OpDef& op, DataType dtype, const AttrMap& given) {
  static const auto* const cpu = new Device(MakeCpuDevice());
  static const Accelerator* const gpu =
      gpu::MakeAccelerator(std::make_shared<gpu::SimulatedPlatform>()).release();
  Region region;
  Node* const probed = AddTypicalNode(region, op, dtype, given);
  // What such a node becomes depends on its module, its function or its dimension numbers.
  if (probed->Is("XlaCallModule") || probed->Is("SymbolicGradient") || IsXlaGraphOp(*probed))
    return {kNumericTypes.contains(dtype) || dtype == DataType::kBool, false, false};
  std::vector<Edge> results;
  for (int i = 0; i < probed->num_outputs(); ++i) results.push_back(probed->output(i));
  SetResults(region, results, {probed});
  FunctionLibrary library(StandardOps());
  Legalizer(library, /*inline_calls=*/false).Run(region);
  if (!region.status.ok()) return {};

  BackEnds found = {true, true, true};
  for (const Node* node : region.graph.nodes()) {
    if (node->def == nullptr) continue;
    const bool needs_no_kernel = node->op.starts_with("Placeholder") || node->Is("ControlTrigger");
    found.cpu &= needs_no_kernel || cpu->kernels.Create(*node).ok();
    if (node->op != op.name && (node->Is("Const") || node->Is("IdentityN") || node->Is("Shape")))
      continue;
    const lowering::Rule* const rule = lowering::AllRules().Find(node->op);
    const AttrValue* const type = node->attrs.Find("T");
    found.compiler &= rule != nullptr &&
                      (type == nullptr || type->is_list() || rule->types.contains(type->type()));
    found.gpu &= gpu->Accept(*node).has_value();
  }
  return found.cpu ? found : BackEnds();
}

}  // namespace

const AttrDef* DataTypeAttr(const OpDef& op) {
  const auto is_for_data = [](const AttrDef& attr) {
    const TypeSet allowed = attr.allowed_types;
    return attr.kind == AttrKind::kType && !attr.is_list &&
           (allowed.empty() || allowed.contains(DataType::kFloat32) ||
            allowed.contains(DataType::kInt8) || allowed.contains(DataType::kComplex64) ||
            allowed.contains(DataType::kQint8));
  };
  for (const char* name : {"T", "dtype", "element_dtype"}) {
    if (const AttrDef* attr = op.FindAttr(name); attr != nullptr && is_for_data(*attr)) return attr;
  }
  const auto found = std::ranges::find_if(op.attrs, is_for_data);
  return found == op.attrs.end() ? nullptr : &*found;
}

BackEnds Probe(const OpDef& op, DataType dtype) {
  BackEnds found = ProbeWith(op, dtype, {});
  if (!kQuantizedTypes.contains(dtype)) return found;
  // The levels of a quantized op's result are often narrower or wider than those of its data.
  for (const DataType result : {DataType::kQint32, DataType::kQuint8}) {
    if (!found.cpu && !op.outputs.empty())
      found = ProbeWith(op, dtype, {{op.outputs[0].type_attr, result}});
  }
  return found;
}

}  // namespace runnel

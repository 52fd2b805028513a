#include "common_runtime/legalize/widen.h"

#include <vector>

#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/precision.h"

namespace runnel {
namespace {

DataType Wider(DataType dtype) {
  switch (dtype) {
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return DataType::kFloat32;
    case DataType::kInt8:
    case DataType::kInt16:
    case DataType::kUint8:
    case DataType::kUint16:
      return DataType::kInt32;
    case DataType::kUint32:
      return DataType::kInt64;
    default:
      return dtype;
  }
}

void Widen(Node& node, GraphBuilder builder) {
  const AttrValue narrow = node.attrs["T"], wide = Wider(narrow.type());
  const auto is_t = [&](const std::vector<ArgDef>& args, int index) {
    return LocateArg(args, node.attrs, index).arg->type_attr == "T";
  };
  std::vector<Edge> inputs = node.inputs;
  for (int i = 0; i < node.num_inputs(); ++i) {
    if (is_t(node.def->inputs, i)) inputs[i] = builder.Add("Cast", {inputs[i]}, {{"DstT", wide}});
  }
  // The builder cannot infer T for an op that has it only in its outputs.
  AttrMap attrs = node.attrs;
  attrs.Set("T", wide);
  Node* computed = builder.AddNode(node.op, inputs, attrs);
  // The factors lose nothing as bfloat16, so the processor's instructions for that stay exact.
  if (narrow.type() == DataType::kBfloat16 && IsContraction(node.op))
    SetPrecision(Precision::kBfloat16, computed->attrs);
  computed->name = node.name;
  computed->control_inputs = node.control_inputs;
  std::vector<Edge> outputs;
  for (int i = 0; i < node.num_outputs(); ++i) {
    outputs.push_back(is_t(node.def->outputs, i)
                          ? builder.Add("Cast", {computed->output(i)}, {{"DstT", narrow}})
                          : computed->output(i));
  }
  builder.RewriteAsIdentity(node, outputs);
}

}  // namespace

void WidenNarrowTypes(Region& region, const OpRegistry& ops) {
  for (Node* node : region.graph.nodes()) {
    if (!node->status.ok() || node->def == nullptr || !node->def->widens) continue;
    const DataType dtype = node->attrs["T"].type();
    if (Wider(dtype) != dtype) Widen(*node, GraphBuilder(region.graph, ops, node));
  }
}

}  // namespace runnel

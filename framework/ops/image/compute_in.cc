#include "framework/ops/image/compute_in.h"

#include <vector>

#include "framework/graph/op_def.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

void ComputeIn(DataType dtype, Composer& c) {
  const Node& node = c.node();
  AttrMap attrs = node.attrs;
  for (const AttrDef& attr : node.def->attrs) {
    if (attr.kind == AttrKind::kType) attrs.Set(attr.name, dtype);
  }
  if (attrs == node.attrs) return;
  std::vector<Edge> inputs = node.inputs, outputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!node.def->inputs[i].type_attr.empty()) inputs[i] = CastTo(c, dtype, inputs[i]);
  }
  Node* computed = c.AddNode(node.op, inputs, attrs);
  for (int i = 0; i < node.num_outputs(); ++i)
    outputs.push_back(CastTo(c, node.output_types[i], computed->output(i)));
  c.SetOutputs(outputs);
}

void ComputeInFloat32(Composer& c) { ComputeIn(DataType::kFloat32, c); }

}  // namespace runnel

#include "framework/ops/named_resources.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

void NameResource(Composer& c) {
  if (!c.attr("shared_name").text().empty()) return;
  const Node& node = c.node();
  AttrMap attrs = node.attrs;
  // No shared name begins with an underscore.
  const bool is_private = !c.attr("use_node_name_sharing").boolean() || node.name.empty();
  attrs.Set("shared_name",
            is_private ? absl::StrCat("_", node.function, "/", node.name) : node.name);
  c.SetOutputs({c.Add(node.op, node.inputs, attrs)});
}

OpDef& DefineReferenceForm(OpRegistry& ops, const OpDef& modern) {
  OpDef& op = ops.Define(modern.name.substr(0, modern.name.rfind("V2")), "() -> ()");
  op.attrs = modern.attrs;
  op.inputs = modern.inputs;
  op.outputs = modern.outputs;
  op.effect = modern.effect;
  op.is_stateful = !op.outputs.empty() && op.outputs[0].type == DataType::kResource;
  for (ArgDef& arg : op.is_stateful ? op.outputs : op.inputs) {
    if (arg.type == DataType::kResource)
      arg = {.name = arg.name, .type = DataType::kString, .is_ref = true};
  }
  return op;
}

}  // namespace runnel

#include "framework/graph/resolve.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

absl::Status CheckAttr(const AttrDef& def, const AttrValue& value) {
  if (def.kind == AttrKind::kOpaque || value.kind() == AttrKind::kPlaceholder)
    return absl::OkStatus();
  if (value.kind() == AttrKind::kOpaque)
    return WithContext(value.why_opaque(), "attribute '" + def.name + "'");
  if (def.is_list && value.kind() == AttrKind::kEmptyList) return absl::OkStatus();
  if (value.kind() != def.kind || value.is_list() != def.is_list) {
    return InvalidArgument("attribute '%s' must be %s, but is %s", def.name,
                           AttrTypeName(def.kind, def.is_list),
                           AttrTypeName(value.kind(), value.is_list()));
  }
  if (!def.allowed_types.empty() && !def.allowed_types.contains(value.type())) {
    return InvalidArgument("attribute '%s' cannot be %v", def.name, value.type());
  }
  if (!def.allowed_strings.empty() && std::ranges::count(def.allowed_strings, value.text()) == 0) {
    return InvalidArgument("attribute '%s' is %s, but must be one of %s", def.name,
                           value.ToString(), absl::StrJoin(def.allowed_strings, ", "));
  }
  return absl::OkStatus();
}

absl::Status DeriveTypes(Node& node) {
  RETURN_IF_ERROR(CompleteAttrs(*node.def, node.attrs));
  for (const ArgDef& arg : node.def->inputs)
    RETURN_IF_ERROR(AppendArgTypes(arg, node.attrs, node.input_types));
  for (const ArgDef& arg : node.def->outputs)
    RETURN_IF_ERROR(AppendArgTypes(arg, node.attrs, node.output_types));
  return absl::OkStatus();
}

bool IsRef(std::span<const ArgDef> args, const AttrMap& attrs, int index) {
  const ArgDef* arg = LocateArg(args, attrs, index).arg;
  return arg != nullptr && arg->is_ref;
}

}  // namespace

absl::Status CheckInputs(const Node& node) {
  if (node.inputs.size() != node.input_types.size()) {
    return InvalidArgument("it takes %d inputs, but has %d", node.input_types.size(),
                           node.inputs.size());
  }
  for (int i = 0; i < node.num_inputs(); ++i) {
    const Edge& input = node.inputs[i];
    if (!input.node->status.ok()) continue;  // The source node's own error is the more useful one.
    if (input.index >= input.node->num_outputs()) {
      return InvalidArgument("input %d is '%s', but that node has %d outputs", i, input.name(),
                             input.node->num_outputs());
    }
    if (input.dtype() != node.input_types[i]) {
      return InvalidArgument("input %d must be %v, but '%s' is %v", i, node.input_types[i],
                             input.name(), input.dtype());
    }
  }
  return absl::OkStatus();
}

absl::Status CompleteAttrs(const OpDef& def, AttrMap& attrs) {
  for (const AttrDef& attr : def.attrs) {
    if (const AttrValue* value = attrs.Find(attr.name)) {
      RETURN_IF_ERROR(CheckAttr(attr, *value));
    } else if (attr.default_value.has_value()) {
      attrs.Set(attr.name, *attr.default_value);
    } else {
      return InvalidArgument("attribute '%s' is missing", attr.name);
    }
  }
  return absl::OkStatus();
}

absl::Status AppendArgTypes(const ArgDef& arg, const AttrMap& attrs, std::vector<DataType>& types) {
  if (!arg.type_list_attr.empty()) {
    const std::span<const DataType> list = attrs[arg.type_list_attr].types();
    types.insert(types.end(), list.begin(), list.end());
    return absl::OkStatus();
  }
  const int64_t count = arg.number_attr.empty() ? 1 : attrs[arg.number_attr].integer();
  if (count < 0 || count > kMaxArgumentLength) {
    return InvalidArgument("attribute '%s' is %d, outside [0, %d]", arg.number_attr, count,
                           kMaxArgumentLength);
  }
  types.insert(types.end(), count, arg.type_attr.empty() ? arg.type : attrs[arg.type_attr].type());
  return absl::OkStatus();
}

void Resolve(Node& node, const OpDef* def) {
  node.def = def;
  node.input_types.clear();
  node.output_types.clear();
  node.status = def == nullptr ? Unimplemented(
                                     "Runnel has no op or function named %s; `runnel check` lists "
                                     "all that a model lacks",
                                     node.op)
                               : DeriveTypes(node);
}

int ArgLength(const ArgDef& arg, const AttrMap& attrs) {
  if (!arg.type_list_attr.empty())
    return static_cast<int>(attrs[arg.type_list_attr].types().size());
  return arg.number_attr.empty() ? 1 : static_cast<int>(attrs[arg.number_attr].integer());
}

ArgPosition LocateArg(std::span<const ArgDef> args, const AttrMap& attrs, int index) {
  for (const ArgDef& arg : args) {
    const int length = ArgLength(arg, attrs);
    if (index < length) return {&arg, index};
    index -= length;
  }
  return {};
}

bool IsRefOutput(const Node& node, int index) {
  return node.def != nullptr && IsRef(node.def->outputs, node.attrs, index);
}

bool IsRefInput(const Node& node, int index) {
  return node.def != nullptr && IsRef(node.def->inputs, node.attrs, index);
}

}  // namespace runnel

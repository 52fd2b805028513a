#include "common_runtime/formats/function_proto.h"

#include <optional>
#include <vector>

#include "common_runtime/formats/attr_proto.h"
#include "common_runtime/formats/tensor_proto.h"

namespace runnel {
namespace {

ArgDef ArgFromProto(const proto::OpDef::Arg& message) {
  return {.name = message.name(),
          .type = DataTypeFromProto(message.type()),
          .type_attr = message.type_attr(),
          .number_attr = message.number_attr(),
          .type_list_attr = message.type_list_attr(),
          .is_ref = false};
}

void ArgToProto(const ArgDef& arg, proto::OpDef::Arg& message) {
  message.set_name(arg.name);
  message.set_type(static_cast<proto::DataType>(arg.type));
  message.set_type_attr(arg.type_attr);
  message.set_number_attr(arg.number_attr);
  message.set_type_list_attr(arg.type_list_attr);
  message.set_is_ref(arg.is_ref);
}

OpDef SignatureFromProto(const proto::OpDef& message) {
  OpDef signature;
  signature.name = message.name();
  signature.is_stateful = message.is_stateful();
  for (const auto& arg : message.input_arg()) signature.inputs.push_back(ArgFromProto(arg));
  for (const auto& arg : message.output_arg()) signature.outputs.push_back(ArgFromProto(arg));
  for (const auto& attr : message.attr()) {
    AttrDef& def = signature.attrs.emplace_back(AttrDefOfType(attr.name(), attr.type()));
    if (attr.has_default_value()) def.default_value = AttrFromProto(attr.default_value());
  }
  return signature;
}

std::optional<AttrValue> AllowedValues(const AttrDef& attr) {
  if (!attr.allowed_strings.empty()) return attr.allowed_strings;
  if (attr.allowed_types.empty()) return std::nullopt;
  std::vector<DataType> types;
  for (int number = 0; number < proto::DataType_ARRAYSIZE; ++number) {
    if (attr.allowed_types.contains(DataType{number})) types.push_back(DataType{number});
  }
  return types;
}

}  // namespace

NodeDef NodeFromProto(const proto::NodeDef& message) {
  return {.name = message.name(),
          .op = message.op(),
          .inputs = {message.input().begin(), message.input().end()},
          .attrs = AttrsFromProto(message.attr()),
          .device = message.device()};
}

void NodeToProto(const NodeDef& node, proto::NodeDef& message) {
  message.set_name(node.name);
  message.set_op(node.op);
  for (const std::string& input : node.inputs) message.add_input(input);
  message.set_device(node.device);
  AttrsToProto(node.attrs, *message.mutable_attr());
}

void SignatureToProto(const OpDef& signature, proto::OpDef& message) {
  message.set_name(signature.name);
  message.set_is_stateful(signature.is_stateful);
  for (const ArgDef& arg : signature.inputs) ArgToProto(arg, *message.add_input_arg());
  for (const ArgDef& arg : signature.outputs) ArgToProto(arg, *message.add_output_arg());
  for (const AttrDef& def : signature.attrs) {
    proto::OpDef::Attr& attr = *message.add_attr();
    attr.set_name(def.name);
    attr.set_type(AttrTypeName(def.kind, def.is_list));
    if (def.default_value.has_value())
      AttrToProto(*def.default_value, *attr.mutable_default_value());
    if (const std::optional<AttrValue> allowed = AllowedValues(def))
      AttrToProto(*allowed, *attr.mutable_allowed_values());
  }
}

Function FunctionFromProto(const proto::FunctionDef& message) {
  Function function;
  function.signature = SignatureFromProto(message.signature());
  function.nodes.reserve(message.node_def_size());
  for (const auto& node : message.node_def()) function.nodes.push_back(NodeFromProto(node));
  for (const auto& entry : message.ret()) function.results[entry.key()] = entry.value();
  for (const auto& entry : message.control_ret())
    function.control_results[entry.key()] = entry.value();
  function.attrs = AttrsFromProto(message.attr());
  for (const auto& entry : message.arg_attr()) {
    function.argument_attrs[static_cast<int>(entry.key())] = AttrsFromProto(entry.value().attr());
  }
  return function;
}

void FunctionToProto(const Function& function, proto::FunctionDef& message) {
  SignatureToProto(function.signature, *message.mutable_signature());
  for (const NodeDef& node : function.nodes) NodeToProto(node, *message.add_node_def());
  const auto set = [](proto::FunctionDef::NameEntry* entry, const auto& pair) {
    entry->set_key(pair.first);
    entry->set_value(pair.second);
  };
  for (const auto& result : function.results) set(message.add_ret(), result);
  for (const auto& result : function.control_results) {
    set(message.add_control_ret(), result);
    message.mutable_signature()->add_control_output(result.first);
  }
  AttrsToProto(function.attrs, *message.mutable_attr());
  for (const auto& [index, attrs] : function.argument_attrs) {
    proto::FunctionDef::ArgAttrsEntry& entry = *message.add_arg_attr();
    entry.set_key(index);
    AttrsToProto(attrs, *entry.mutable_value()->mutable_attr());
  }
}

}  // namespace runnel

#include "common_runtime/formats/fragments.h"

#include "common_runtime/formats/attr_proto.h"
#include "common_runtime/formats/function_proto.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/message.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/proto/graph.pb.h"

namespace runnel {

namespace {

template <typename Value, typename Message>
std::string Serialize(const Value& value, void (*convert)(const Value&, Message&)) {
  Message message;
  convert(value, message);
  return message.SerializeAsString();
}

}  // namespace

absl::StatusOr<AttrValue> ParseAttrValue(std::string_view bytes) {
  proto::AttrValue message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the attribute", message));
  return AttrFromProto(message);
}

absl::StatusOr<Shape> ParseShape(std::string_view bytes) {
  proto::TensorShape message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the shape", message));
  return ShapeFromProto(message);
}

absl::StatusOr<Function> ParseFunction(std::string_view bytes) {
  proto::FunctionDef message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the function", message));
  return FunctionFromProto(message);
}

std::string SerializeAttrValue(const AttrValue& value) { return Serialize(value, AttrToProto); }

std::string SerializeShape(const Shape& shape) { return Serialize(shape, ShapeToProto); }

std::string SerializeNodeDef(const NodeDef& node) { return Serialize(node, NodeToProto); }

std::string SerializeFunctionRef(const FunctionRef& function) {
  proto::AttrValue message;
  AttrToProto(function, message);
  return message.func().SerializeAsString();
}

std::string SerializeOpDef(const OpDef& op) { return Serialize(op, SignatureToProto); }

std::string SerializeOpList(std::span<const OpDef* const> ops) {
  proto::OpList message;
  for (const OpDef* op : ops) SignatureToProto(*op, *message.add_op());
  return message.SerializeAsString();
}

std::string SerializeKernelList(std::span<const OpDef* const> ops) {
  proto::KernelList message;
  for (const OpDef* op : ops) {
    proto::KernelList::Kernel& kernel = *message.add_kernel();
    kernel.set_op(op->name);
    kernel.set_device_type("CPU");
    proto::OpDef signature;
    SignatureToProto(*op, signature);
    for (const proto::OpDef::Attr& attr : signature.attr()) {
      if (attr.allowed_values().list().type().empty()) continue;
      proto::KernelList::Constraint& constraint = *kernel.add_constraint();
      constraint.set_name(attr.name());
      *constraint.mutable_allowed_values() = attr.allowed_values();
    }
  }
  return message.SerializeAsString();
}

std::string SerializeVersions() {
  proto::GraphDef::Versions message;
  message.set_producer(kGraphProducer);
  return message.SerializeAsString();
}

}  // namespace runnel

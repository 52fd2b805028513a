#include "common_runtime/formats/attr_proto.h"

#include <tuple>
#include <vector>

#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

FunctionRef FunctionFromProto(const proto::FunctionRef& message) {
  return {message.name(), AttrsFromProto(message.attr())};
}

void FunctionToProto(const FunctionRef& function, proto::FunctionRef& message) {
  message.set_name(function.name);
  AttrsToProto(function.attrs, *message.mutable_attr());
}

template <typename T, typename Field, typename Convert>
absl::StatusOr<AttrValue> ConvertList(const Field& field, Convert convert) {
  std::vector<T> values;
  for (const auto& element : field) {
    ASSIGN_OR_RETURN(T value, absl::StatusOr<T>(convert(element)));
    values.push_back(std::move(value));
  }
  return AttrValue(std::move(values));
}

absl::StatusOr<AttrValue> ListFromProto(const proto::AttrValue::List& list) {
  if (list.s_size() > 0)
    return AttrValue(std::vector<std::string>(list.s().begin(), list.s().end()));
  if (list.i_size() > 0) return AttrValue(std::vector<int64_t>(list.i().begin(), list.i().end()));
  if (list.f_size() > 0) return AttrValue(std::vector<float>(list.f().begin(), list.f().end()));
  if (list.b_size() > 0) return AttrValue(std::vector<bool>(list.b().begin(), list.b().end()));
  if (list.type_size() > 0) return ConvertList<DataType>(list.type(), DataTypeFromProto);
  if (list.shape_size() > 0) return ConvertList<Shape>(list.shape(), ShapeFromProto);
  if (list.tensor_size() > 0) return ConvertList<Literal>(list.tensor(), LiteralFromProto);
  return ConvertList<FunctionRef>(list.func(), FunctionFromProto);
}

absl::StatusOr<AttrValue> Understand(const proto::AttrValue& message) {
  switch (message.value_case()) {
    case proto::AttrValue::kS:
      return AttrValue(message.s());
    case proto::AttrValue::kI:
      return AttrValue(message.i());
    case proto::AttrValue::kF:
      return AttrValue(message.f());
    case proto::AttrValue::kB:
      return AttrValue(message.b());
    case proto::AttrValue::kType:
      return AttrValue(DataTypeFromProto(message.type()));
    case proto::AttrValue::kShape:
      return ShapeFromProto(message.shape());
    case proto::AttrValue::kTensor:
      return LiteralFromProto(message.tensor());
    case proto::AttrValue::kPlaceholder:
      return AttrValue::Placeholder(message.placeholder());
    case proto::AttrValue::kFunc:
      return AttrValue(FunctionFromProto(message.func()));
    case proto::AttrValue::kList:
      return ListFromProto(message.list());
    case proto::AttrValue::VALUE_NOT_SET:
      break;
  }
  // Old files write an empty list as no value at all.
  if (message.ByteSizeLong() == 0) return AttrValue();
  return Unimplemented("its kind of value is unknown");
}

void ListToProto(const AttrValue& value, proto::AttrValue::List& list) {
  for (const std::string& text : value.strings()) list.add_s(text);
  for (const int64_t integer : value.integers()) {
    value.kind() == AttrKind::kBool ? list.add_b(integer != 0) : list.add_i(integer);
  }
  for (const float real : value.reals()) list.add_f(real);
  for (const DataType dtype : value.types()) list.add_type(static_cast<proto::DataType>(dtype));
  for (const Shape& shape : value.shapes()) ShapeToProto(shape, *list.add_shape());
  for (const Literal& literal : value.literals()) LiteralToProto(literal, *list.add_tensor());
  for (const FunctionRef& function : value.functions()) FunctionToProto(function, *list.add_func());
}

}  // namespace

AttrValue AttrFromProto(const proto::AttrValue& message) {
  absl::StatusOr<AttrValue> value = Understand(message);
  return value.ok() ? *std::move(value)
                    : AttrValue::Opaque(message.SerializeAsString(), value.status());
}

AttrMap AttrsFromProto(const AttrEntries& entries) {
  AttrMap attrs;
  for (const proto::AttrEntry& entry : entries)
    attrs.Set(entry.key(), AttrFromProto(entry.value()));
  return attrs;
}

void AttrToProto(const AttrValue& value, proto::AttrValue& message) {
  if (value.is_list()) return ListToProto(value, *message.mutable_list());
  switch (value.kind()) {
    case AttrKind::kString:
      return message.set_s(value.text());
    case AttrKind::kInt:
      return message.set_i(value.integer());
    case AttrKind::kFloat:
      return message.set_f(value.real());
    case AttrKind::kBool:
      return message.set_b(value.boolean());
    case AttrKind::kType:
      return message.set_type(static_cast<proto::DataType>(value.type()));
    case AttrKind::kShape:
      return ShapeToProto(value.shape(), *message.mutable_shape());
    case AttrKind::kTensor:
      return LiteralToProto(value.literal(), *message.mutable_tensor());
    case AttrKind::kFunction:
      return FunctionToProto(value.function(), *message.mutable_func());
    case AttrKind::kPlaceholder:
      return message.set_placeholder(value.text());
    case AttrKind::kOpaque:
    case AttrKind::kEmptyList:
      std::ignore = message.ParseFromString(value.text());
  }
}

void AttrsToProto(const AttrMap& attrs, AttrEntries& entries) {
  for (const auto& [name, value] : attrs) {
    proto::AttrEntry& entry = *entries.Add();
    entry.set_key(name);
    AttrToProto(value, *entry.mutable_value());
  }
}

}  // namespace runnel

#include "common_runtime/formats/tensor_proto.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <set>

#include "common_runtime/formats/file.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/proto/tensor.pb.h"
#include "framework/tensor/variant.h"
#include "framework/weights/weight.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace runnel {
namespace {

using google::protobuf::io::CodedInputStream;

constexpr std::string_view kListTypeName = "tensorflow::TensorList";

CodedInputStream StreamOver(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

// A complex element has two `parts`.
template <typename T, typename Field>
absl::StatusOr<Tensor> FromField(DataType dtype, const Field& field, int64_t limit, int parts = 1) {
  ASSIGN_OR_RETURN(Tensor values,
                   Tensor::Allocate(dtype, {std::min<int64_t>(field.size() / parts, limit)}));
  std::copy_n(field.begin(), values.size() * parts, values.data<T>());
  return values;
}

// The content of a string tensor is its lengths as varints, and then the bytes.
absl::StatusOr<Tensor> StringsFromContent(std::string_view content, int64_t count) {
  const absl::Status damaged =
      InvalidArgument("the content of a string tensor does not hold %d strings", count);
  if (count > std::ssize(content)) return damaged;
  CodedInputStream stream = StreamOver(content);
  std::vector<int> lengths(count);
  for (int& length : lengths) {
    if (!stream.ReadVarintSizeAsInt(&length)) return damaged;
  }
  ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(DataType::kString, {count}));
  for (int64_t i = 0; i < count; ++i) {
    if (!stream.ReadString(values.data<std::string>() + i, lengths[i])) return damaged;
  }
  return values;
}

void MoveStringsToContent(proto::Tensor& message) {
  if (message.string_val().empty()) return;
  google::protobuf::io::StringOutputStream content(message.mutable_tensor_content());
  google::protobuf::io::CodedOutputStream stream(&content);
  for (const std::string& value : message.string_val()) stream.WriteVarint64(value.size());
  for (const std::string& value : message.string_val()) stream.WriteString(value);
  message.clear_string_val();
}

absl::StatusOr<Tensor> FromContent(DataType dtype, const Shape& shape, std::string_view content) {
  if (dtype == DataType::kString) return StringsFromContent(content, shape.num_elements());
  if (!kPlainTypes.contains(dtype))
    return Unimplemented("constants of %v are not supported", dtype);
  if (MultiplyDims(shape.num_elements(), static_cast<int64_t>(ElementSize(dtype))) !=
      std::ssize(content)) {
    return InvalidArgument("a constant %v%v cannot have %d bytes", dtype, shape, content.size());
  }
  ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(dtype, shape));
  std::memcpy(values.data(), content.data(), content.size());
  if (dtype == DataType::kBool) {
    for (uint8_t& byte : values.flat<uint8_t>()) byte = byte != 0;
  }
  return values;
}

// The metadata is varints (the number of unset elements, their indices, the dtype and the largest
// size), then the element shape.
absl::StatusOr<ObjectRef> ListFromProto(const proto::Variant& message) {
  if (message.type_name() != kListTypeName)
    return Unimplemented("constants of type %s are not supported", message.type_name());
  CodedInputStream stream = StreamOver(message.metadata());
  bool intact = true;
  const auto next = [&] {
    uint64_t value = 0;
    intact = intact && stream.ReadVarint64(&value);
    return static_cast<int64_t>(value);
  };
  std::set<int64_t> unset;
  for (int64_t remaining = next(); remaining > 0 && intact; --remaining) unset.insert(next());
  auto list = std::make_shared<TensorList>();
  list->element_dtype = static_cast<DataType>(next());
  list->max_size = static_cast<int32_t>(next());
  proto::TensorShape shape;
  if (!intact || !shape.ParseFromCodedStream(&stream))
    return InvalidArgument("a TensorList constant is damaged");
  ASSIGN_OR_RETURN(list->element_shape, ShapeFromProto(shape));
  for (const proto::Tensor& element : message.tensors()) {
    while (unset.erase(list->size()) > 0) list->tensors.emplace_back();
    ASSIGN_OR_RETURN(const Literal literal, LiteralFromProto(element));
    if (literal.values.dtype() != list->element_dtype)
      return InvalidArgument("a TensorList constant mixes dtypes");
    ASSIGN_OR_RETURN(list->tensors.emplace_back(), literal.Expand());
  }
  list->tensors.resize(list->tensors.size() + unset.size());
  return list;
}

void ListToProto(const TensorList& list, proto::Variant& message) {
  message.set_type_name(kListTypeName);
  google::protobuf::io::StringOutputStream metadata(message.mutable_metadata());
  google::protobuf::io::CodedOutputStream stream(&metadata);
  stream.WriteVarint64(list.size() - std::ranges::count_if(list.tensors, &Tensor::has_value));
  for (int64_t i = 0; i < list.size(); ++i) {
    if (list.tensors[i].has_value()) {
      LiteralToProto(Literal::Of(list.tensors[i]), *message.add_tensors());
    } else {
      stream.WriteVarint64(i);
    }
  }
  stream.WriteVarint64(static_cast<uint64_t>(list.element_dtype));
  stream.WriteVarint64(list.max_size);
  proto::TensorShape shape;
  ShapeToProto(list.element_shape, shape);
  stream.WriteString(shape.SerializeAsString());
}

absl::StatusOr<Tensor> ListsFromProto(const proto::Tensor& message, int64_t limit) {
  ASSIGN_OR_RETURN(
      Tensor values,
      Tensor::Allocate(DataType::kVariant, {std::min<int64_t>(message.variant_val_size(), limit)}));
  for (int i = 0; i < values.size(); ++i) {
    ASSIGN_OR_RETURN(values.data<ObjectRef>()[i], ListFromProto(message.variant_val(i)));
  }
  return values;
}

absl::StatusOr<Tensor> FromFields(DataType dtype, const proto::Tensor& message, int64_t limit) {
  switch (LevelType(dtype)) {
    case DataType::kFloat32:
      return FromField<float>(dtype, message.float_val(), limit);
    case DataType::kFloat64:
      return FromField<double>(dtype, message.double_val(), limit);
    case DataType::kInt32:
      return FromField<int32_t>(dtype, message.int_val(), limit);
    case DataType::kInt16:
    case DataType::kUint16:
      return FromField<uint16_t>(dtype, message.int_val(), limit);
    case DataType::kInt8:
    case DataType::kUint8:
      return FromField<uint8_t>(dtype, message.int_val(), limit);
    case DataType::kInt64:
      return FromField<int64_t>(dtype, message.int64_val(), limit);
    case DataType::kUint32:
      return FromField<uint32_t>(dtype, message.uint32_val(), limit);
    case DataType::kUint64:
      return FromField<uint64_t>(dtype, message.uint64_val(), limit);
    case DataType::kBool:
      return FromField<bool>(dtype, message.bool_val(), limit);
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return FromField<uint16_t>(dtype, message.half_val(), limit);
    case DataType::kComplex64:
      return FromField<float>(dtype, message.scomplex_val(), limit, 2);
    case DataType::kComplex128:
      return FromField<double>(dtype, message.dcomplex_val(), limit, 2);
    case DataType::kString:
      return FromField<std::string>(dtype, message.string_val(), limit);
    case DataType::kVariant:
      return ListsFromProto(message, limit);
    default:
      return Unimplemented("constants of %v are not supported", dtype);
  }
}

// Writes the values to the typed fields, which unlike tensor_content may hold fewer values than the
// shape has.
void ToFields(const Tensor& values, proto::Tensor& message) {
  const auto copy = [&]<typename T>(auto* field, T /*element*/, int parts = 1) {
    field->Add(values.data<T>(), values.data<T>() + values.size() * parts);
  };
  switch (values.dtype()) {
    case DataType::kFloat32:
      return copy(message.mutable_float_val(), float{});
    case DataType::kFloat64:
      return copy(message.mutable_double_val(), double{});
    case DataType::kInt64:
      return copy(message.mutable_int64_val(), int64_t{});
    case DataType::kUint32:
      return copy(message.mutable_uint32_val(), uint32_t{});
    case DataType::kUint64:
      return copy(message.mutable_uint64_val(), uint64_t{});
    case DataType::kBool:
      return copy(message.mutable_bool_val(), bool{});
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return copy(message.mutable_half_val(), uint16_t{});
    case DataType::kComplex64:
      return copy(message.mutable_scomplex_val(), float{}, 2);
    case DataType::kComplex128:
      return copy(message.mutable_dcomplex_val(), double{}, 2);
    case DataType::kString:
      return copy(message.mutable_string_val(), std::string{});
    case DataType::kVariant:
      for (const ObjectRef& element : values.flat<ObjectRef>()) {
        proto::Variant& variant = *message.add_variant_val();
        if (const auto* list = dynamic_cast<const TensorList*>(element.get()))
          ListToProto(*list, variant);
      }
      return;
    default:
      for (const int64_t value : values.ToInts()) message.add_int_val(static_cast<int32_t>(value));
  }
}

}  // namespace

DataType DataTypeFromProto(int number) {
  return static_cast<DataType>(number > kRefDataTypeOffset ? number - kRefDataTypeOffset : number);
}

absl::StatusOr<Shape> ShapeFromProto(const proto::TensorShape& message) {
  if (message.unknown_rank()) return Shape::UnknownRank();
  if (message.dim_size() > kMaxRank)
    return InvalidArgument("rank %d is over the limit of %d", message.dim_size(), kMaxRank);
  Shape shape;
  // Graph optimizers leave other negative numbers, as names for unknown dimensions.
  for (const auto& dim : message.dim()) shape.Append(std::max(dim.size(), kUnknownDim));
  return shape;
}

void ShapeToProto(const Shape& shape, proto::TensorShape& message) {
  message.set_unknown_rank(!shape.has_rank());
  for (const int64_t size : shape.dims()) message.add_dim()->set_size(size);
}

absl::StatusOr<Literal> LiteralFromProto(const proto::Tensor& message) {
  Literal literal;
  ASSIGN_OR_RETURN(literal.shape, ShapeFromProto(message.tensor_shape()));
  RETURN_IF_ERROR(literal.shape.CheckConcrete());
  const DataType dtype = DataTypeFromProto(message.dtype());
  const int64_t count = literal.shape.num_elements();
  ASSIGN_OR_RETURN(literal.values,
                   message.tensor_content().empty()
                       ? FromFields(dtype, message, count)
                       : FromContent(dtype, literal.shape, message.tensor_content()));
  return literal.values.size() == count ? Literal::Of(literal.values.View(literal.shape)) : literal;
}

void LiteralToProto(const Literal& literal, proto::Tensor& message) {
  const Tensor& values = literal.values;
  if (literal.weight != nullptr) {
    std::string& content = *message.mutable_tensor_content();
    content.resize(literal.weight->size() * ElementSize(values.dtype()));
    Workers caller;
    literal.weight->ReadRows(
        literal.weight->size(), 1, [](int64_t row) { return row; }, content.data(), caller);
  }
  message.set_dtype(static_cast<proto::DataType>(values.dtype()));
  ShapeToProto(literal.shape, *message.mutable_tensor_shape());
  if (kPlainTypes.contains(values.dtype()) && values.size() == literal.shape.num_elements()) {
    message.set_tensor_content(values.bytes());
  } else if (literal.weight == nullptr) {
    ToFields(values, message);
  }
}

absl::StatusOr<Tensor> ParseTensorProto(std::string_view bytes, DataType dtype) {
  proto::Tensor message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the string", message));
  if (const auto stored = static_cast<DataType>(message.dtype());
      dtype != DataType::kInvalid && stored != dtype)
    return InvalidArgument("the serialized tensor is %v, not %v", stored, dtype);
  ASSIGN_OR_RETURN(const Literal literal, LiteralFromProto(message));
  return literal.Expand();
}

absl::StatusOr<std::string> SerializeTensorProto(const Tensor& tensor, StringField field) {
  proto::Tensor message;
  LiteralToProto(Literal::Of(tensor), message);
  if (field == StringField::kTensorContent) MoveStringsToContent(message);
  if (message.ByteSizeLong() > kMaxWholeFileBytes)
    return InvalidArgument("%s is over the limit of 2 GiB", tensor.Describe());
  return message.SerializeAsString();
}

}  // namespace runnel

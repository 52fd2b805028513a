#include "api/serving/protocol/tensor_message.h"

#include "api/serving/proto/tensorflow.pb.h"
#include "api/serving/protocol/raw_tensor.h"
#include "framework/base/errors.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace runnel::serving {
namespace {

using enum DataType;
using tensorflow::TensorProto;

// The content of a tensor of strings is their lengths as varints, and then their bytes.
absl::StatusOr<Tensor> StringsFromContent(const Shape& shape, std::string_view content) {
  const auto damaged = [&] {
    return InvalidArgument("the content is not the strings of shape %v", shape);
  };
  if (shape.num_elements() > std::ssize(content)) return damaged();
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(kString, shape));
  google::protobuf::io::CodedInputStream lengths(reinterpret_cast<const uint8_t*>(content.data()),
                                                 static_cast<int>(content.size()));
  std::vector<uint32_t> sizes(tensor.size());
  for (uint32_t& size : sizes) {
    if (!lengths.ReadVarint32(&size)) return damaged();
  }
  content.remove_prefix(lengths.CurrentPosition());
  for (std::string* text = tensor.data<std::string>(); const uint32_t size : sizes) {
    if (size > content.size()) return damaged();
    *text++ = content.substr(0, size);
    content.remove_prefix(size);
  }
  return tensor;
}

void StringsToContent(std::span<const std::string> strings, std::string& content) {
  google::protobuf::io::StringOutputStream sink(&content);
  google::protobuf::io::CodedOutputStream stream(&sink);
  for (const std::string& text : strings) stream.WriteVarint32(text.size());
  for (const std::string& text : strings) stream.WriteString(text);
}

absl::StatusOr<Tensor> ListedValues(DataType dtype, const TensorProto& message) {
  switch (LevelType(dtype)) {
    case kFloat32:
      return VectorOf<float>(dtype, message.float_val());
    case kFloat64:
      return VectorOf<double>(dtype, message.double_val());
    case kFloat16:
    case kBfloat16:
      return VectorOf<uint16_t>(dtype, message.half_val());
    case kComplex64:
      return VectorOf<float>(dtype, message.scomplex_val());
    case kComplex128:
      return VectorOf<double>(dtype, message.dcomplex_val());
    case kInt8:
      return VectorOf<int8_t>(dtype, message.int_val());
    case kUint8:
      return VectorOf<uint8_t>(dtype, message.int_val());
    case kInt16:
      return VectorOf<int16_t>(dtype, message.int_val());
    case kUint16:
      return VectorOf<uint16_t>(dtype, message.int_val());
    case kInt32:
      return VectorOf<int32_t>(dtype, message.int_val());
    case kUint32:
      return VectorOf<uint32_t>(dtype, message.uint32_val());
    case kInt64:
      return VectorOf<int64_t>(dtype, message.int64_val());
    case kUint64:
      return VectorOf<uint64_t>(dtype, message.uint64_val());
    case kBool:
      return VectorOf<bool>(dtype, message.bool_val());
    case kString:
      return VectorOf<std::string>(dtype, message.string_val());
    default:
      return InvalidArgument("a request cannot hold %v", dtype);
  }
}

void ListValues(const Tensor& tensor, TensorProto& message) {
  const auto copy = [&]<typename T>(auto* field, const T* values) {
    field->Add(values, values + tensor.byte_size() / sizeof(T));
  };
  switch (LevelType(tensor.dtype())) {
    case kFloat32:
      return copy(message.mutable_float_val(), tensor.data<float>());
    case kFloat64:
      return copy(message.mutable_double_val(), tensor.data<double>());
    case kFloat16:
    case kBfloat16:
      return copy(message.mutable_half_val(), tensor.data<uint16_t>());
    case kComplex64:
      return copy(message.mutable_scomplex_val(), tensor.data<float>());
    case kComplex128:
      return copy(message.mutable_dcomplex_val(), tensor.data<double>());
    case kUint32:
      return copy(message.mutable_uint32_val(), tensor.data<uint32_t>());
    case kInt64:
      return copy(message.mutable_int64_val(), tensor.data<int64_t>());
    case kUint64:
      return copy(message.mutable_uint64_val(), tensor.data<uint64_t>());
    case kBool:
      return copy(message.mutable_bool_val(), tensor.data<bool>());
    case kString:
      return copy(message.mutable_string_val(), tensor.data<std::string>());
    default:
      VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t>(
          LevelType(tensor.dtype()),
          [&]<typename T>() { copy(message.mutable_int_val(), tensor.data<T>()); });
  }
}

}  // namespace

absl::StatusOr<Tensor> TensorFromMessage(const TensorProto& message, size_t& spare_bytes) {
  const auto dtype = static_cast<DataType>(message.dtype());
  if (message.tensor_shape().unknown_rank()) return InvalidArgument("the rank is unknown");
  Ints sizes;
  for (const auto& dim : message.tensor_shape().dim()) sizes.push_back(dim.size());
  ASSIGN_OR_RETURN(const Shape shape, ConcreteShape(sizes));
  if (!message.tensor_content().empty()) {
    return dtype == kString ? StringsFromContent(shape, message.tensor_content())
                            : TensorFromRaw(dtype, shape, message.tensor_content());
  }
  ASSIGN_OR_RETURN(const Tensor listed, ListedValues(dtype, message));
  const int64_t missing = shape.num_elements() - listed.size();
  if (missing == 0) return listed.View(shape);
  if (missing < 0)
    return InvalidArgument("%d values are too many for shape %v", listed.size(), shape);

  const bool repeats_text = dtype == kString && listed.size() > 0;
  const size_t each =
      ElementSize(dtype) + (repeats_text ? listed.flat<std::string>().back().size() : 0);
  if (static_cast<size_t>(missing) > spare_bytes / each)
    return ResourceExhausted("%v%v is over --max_request_mb, or the memory that is free", dtype,
                             shape);
  spare_bytes -= missing * each;
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype, shape));
  if (listed.size() == 0) {
    Clear(tensor);
  } else {
    CopyElements(listed, 0, tensor, 0, listed.size());
    FillElements(listed.Row(listed.size() - 1), tensor, listed.size(), missing);
  }
  return tensor;
}

absl::Status TensorToMessage(const Tensor& tensor, bool as_content, TensorProto& message) {
  if (tensor.dtype() != kString && !kPlainTypes.contains(tensor.dtype()))
    return Unimplemented("a reply cannot hold %v", tensor.dtype());
  if (tensor.size() > std::numeric_limits<int32_t>::max() / 2)
    return ResourceExhausted("%s is too large for a reply", tensor.Describe());
  message.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
  tensorflow::TensorShapeProto& shape = *message.mutable_tensor_shape();
  for (const int64_t size : tensor.shape().dims()) shape.add_dim()->set_size(size);
  if (!as_content) {
    ListValues(tensor, message);
  } else if (tensor.dtype() == kString) {
    StringsToContent(tensor.flat<std::string>(), *message.mutable_tensor_content());
  } else {
    AppendRaw(tensor, *message.mutable_tensor_content());
  }
  return absl::OkStatus();
}

}  // namespace runnel::serving

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_TENSOR_PROTO_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_TENSOR_PROTO_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/attr.h"
#include "framework/tensor/shape.h"

namespace runnel::proto {
class Tensor;
class TensorShape;
}  // namespace runnel::proto

namespace runnel {

// The number of a reference dtype is that of its base dtype plus this.
inline constexpr int kRefDataTypeOffset = 100;

// A reference dtype gives its base dtype.
DataType DataTypeFromProto(int number);

absl::StatusOr<Shape> ShapeFromProto(const proto::TensorShape& message);
void ShapeToProto(const Shape& shape, proto::TensorShape& message);

// Returns UNIMPLEMENTED for a well-formed tensor that Runnel cannot hold.
absl::StatusOr<Literal> LiteralFromProto(const proto::Tensor& message);
void LiteralToProto(const Literal& literal, proto::Tensor& message);

// Parses a TensorProto, which must hold a tensor of `dtype` unless that is kInvalid.
absl::StatusOr<Tensor> ParseTensorProto(std::string_view bytes, DataType dtype);

// A TensorProto can hold strings in either of two fields, and TensorFlow's ops use both.
enum class StringField : uint8_t { kStringVal, kTensorContent };
absl::StatusOr<std::string> SerializeTensorProto(const Tensor& tensor, StringField field);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_TENSOR_PROTO_H_

#include "api/serving/protocol/raw_tensor.h"

#include <cstring>

namespace runnel::serving {
namespace {

absl::StatusOr<Tensor> StringsFromRaw(const Shape& shape, std::string_view bytes) {
  const auto damaged = [&] {
    return InvalidArgument("the bytes are not the strings of shape %v", shape);
  };
  uint32_t length = 0;
  if (static_cast<size_t>(shape.num_elements()) > bytes.size() / sizeof(length)) return damaged();
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(DataType::kString, shape));
  for (std::string& text : tensor.flat<std::string>()) {
    if (bytes.size() < sizeof(length)) return damaged();
    std::memcpy(&length, bytes.data(), sizeof(length));
    bytes.remove_prefix(sizeof(length));
    if (bytes.size() < length) return damaged();
    text = bytes.substr(0, length);
    bytes.remove_prefix(length);
  }
  if (!bytes.empty()) return damaged();
  return tensor;
}

}  // namespace

absl::StatusOr<Shape> ConcreteShape(std::span<const int64_t> sizes) {
  if (sizes.size() > kMaxRank)
    return InvalidArgument("rank %d is over the limit of %d", sizes.size(), kMaxRank);
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < 0; }))
    return InvalidArgument("the shape %s has a negative size", FormatInts(sizes));
  Shape shape(sizes);
  RETURN_IF_ERROR(shape.CheckConcrete());
  return shape;
}

absl::StatusOr<Tensor> TensorFromRaw(DataType dtype, const Shape& shape, std::string_view bytes) {
  if (dtype == DataType::kString) return StringsFromRaw(shape, bytes);
  if (!kPlainTypes.contains(dtype)) return InvalidArgument("a request cannot hold %v", dtype);
  if (MultiplyDims(shape.num_elements(), static_cast<int64_t>(ElementSize(dtype))) !=
      std::ssize(bytes))
    return InvalidArgument("%v%v cannot have %d bytes", dtype, shape, bytes.size());
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype, shape));
  std::ranges::copy(bytes, tensor.data<char>());
  if (dtype == DataType::kBool) {
    for (uint8_t& byte : tensor.flat<uint8_t>()) byte = byte != 0;
  }
  return tensor;
}

void AppendRaw(const Tensor& tensor, std::string& out) {
  if (tensor.dtype() != DataType::kString) {
    out += tensor.bytes();
    return;
  }
  for (const std::string& text : tensor.flat<std::string>()) {
    const auto length = static_cast<uint32_t>(text.size());
    out.append(reinterpret_cast<const char*>(&length), sizeof(length)).append(text);
  }
}

}  // namespace runnel::serving

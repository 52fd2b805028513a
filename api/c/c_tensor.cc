#include "api/c/c_tensor.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

std::span<TF_TString> StringsOf(const TF_Tensor& tensor) {
  return {static_cast<TF_TString*>(tensor.data), tensor.bytes / sizeof(TF_TString)};
}

// Nothing unless `bytes` can hold a tensor of that dtype and shape.
std::optional<TF_Tensor> Describe(TF_DataType dtype, const int64_t* dims, int rank, size_t bytes) {
  if (rank < 0 || rank > kMaxRank) return std::nullopt;
  const Shape shape(std::span(dims, rank));
  const auto element_bytes =
      static_cast<int64_t>(dtype == TF_STRING ? sizeof(TF_TString) : TF_DataTypeSize(dtype));
  if (!shape.CheckConcrete().ok() ||
      std::cmp_greater(MultiplyDims(shape.num_elements(), element_bytes), bytes))
    return std::nullopt;
  return TF_Tensor{.dtype = static_cast<DataType>(dtype), .shape = shape, .bytes = bytes};
}

std::optional<TF_Tensor> Allocate(TF_DataType dtype, const int64_t* dims, int rank, size_t bytes) {
  std::optional<TF_Tensor> tensor = Describe(dtype, dims, rank, bytes);
  if (!tensor.has_value()) return std::nullopt;
  Tensor storage =
      Tensor::Allocate(DataType::kUint8, {static_cast<int64_t>(bytes)}).value_or(Tensor());
  if (!storage.has_value()) return std::nullopt;
  tensor->data = storage.data();
  if (dtype != TF_STRING) {
    tensor->storage = std::move(storage);
    return tensor;
  }
  Clear(storage);
  tensor->keeper = {tensor->data, [storage, strings = StringsOf(*tensor)](void* /*data*/) {
                      for (TF_TString& string : strings) TF_StringDealloc(&string);
                    }};
  return tensor;
}

}  // namespace

absl::StatusOr<Tensor> FromC(const TF_Tensor& tensor) {
  if (kPlainTypes.contains(tensor.dtype)) {
    Tensor lent = Tensor::Borrow(tensor.dtype, tensor.shape, tensor.data);
    const bool is_canonical =
        tensor.dtype != DataType::kBool ||
        std::ranges::all_of(lent.flat<uint8_t>(), [](uint8_t byte) { return byte <= 1; });
    if (is_canonical && reinterpret_cast<uintptr_t>(tensor.data) % ElementSize(tensor.dtype) == 0)
      return lent;
    ASSIGN_OR_RETURN(Tensor copy, Tensor::Allocate(tensor.dtype, tensor.shape));
    std::memcpy(copy.data(), tensor.data, copy.byte_size());
    if (!is_canonical)
      std::ranges::transform(lent.flat<uint8_t>(), copy.data<bool>(),
                             [](uint8_t byte) { return byte != 0; });
    return copy;
  }
  if (tensor.storage.dtype() == tensor.dtype) return tensor.storage;
  if (tensor.dtype != DataType::kString)
    return InvalidArgument("a tensor of %v can be fed only if a run produced it", tensor.dtype);
  ASSIGN_OR_RETURN(Tensor strings, Tensor::Allocate(tensor.dtype, tensor.shape));
  for (int64_t i = 0; i < strings.size(); ++i) {
    const TF_TString* string = &StringsOf(tensor)[i];
    strings.data<std::string>()[i].assign(TF_StringGetDataPointer(string),
                                          TF_StringGetSize(string));
  }
  return strings;
}

absl::StatusOr<TF_Tensor> ToC(Tensor tensor) {
  if (tensor.dtype() != DataType::kString) {
    const size_t bytes = kPlainTypes.contains(tensor.dtype()) ? tensor.byte_size() : 0;
    return TF_Tensor{tensor.dtype(), tensor.shape(), tensor.data(), bytes, std::move(tensor)};
  }
  std::optional<TF_Tensor> strings = Allocate(TF_STRING, tensor.shape().dims().data(),
                                              tensor.rank(), tensor.size() * sizeof(TF_TString));
  if (!strings.has_value())
    return ResourceExhausted("no memory for a tensor %s", tensor.Describe());
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const std::string& text = tensor.data<std::string>()[i];
    TF_StringCopy(&StringsOf(*strings)[i], text.data(), text.size());
    if (TF_StringGetSize(&StringsOf(*strings)[i]) != text.size())
      return ResourceExhausted("no memory for a string of %d bytes", text.size());
  }
  return *std::move(strings);
}

absl::StatusOr<TF_Tensor*> NewCTensor(Tensor tensor) {
  absl::StatusOr<TF_Tensor> converted = ToC(std::move(tensor));
  RETURN_IF_ERROR(converted.status());
  return new TF_Tensor(*std::move(converted));
}

absl::Status HandOver(std::span<Tensor> results, TF_Tensor** outputs) {
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::StatusOr<TF_Tensor*> output = NewCTensor(std::move(results[i]));
    outputs[i] = output.value_or(nullptr);
    if (output.ok()) continue;
    std::for_each(outputs, outputs + i, TF_DeleteTensor);
    std::fill_n(outputs, results.size(), nullptr);
    return output.status();
  }
  return absl::OkStatus();
}

}  // namespace runnel

size_t TF_DataTypeSize(TF_DataType dtype) {
  const auto own = static_cast<runnel::DataType>(dtype);
  return runnel::kPlainTypes.contains(own) ? runnel::ElementSize(own) : 0;
}

TF_Tensor* TF_NewTensor(TF_DataType dtype, const int64_t* dims, int num_dims, void* data,
                        size_t length, void (*deallocator)(void*, size_t, void*),
                        void* deallocator_argument) {
  return runnel::OrNull<TF_Tensor>([&]() -> TF_Tensor* {
    std::shared_ptr<void> keeper(data, [=](void* memory) {
      if (deallocator != nullptr) deallocator(memory, length, deallocator_argument);
    });
    std::optional<TF_Tensor> tensor = runnel::Describe(dtype, dims, num_dims, length);
    if (!tensor.has_value()) return nullptr;
    // Programs rely on TensorFlow's copy, and free or refill their memory at once. TensorFlow calls
    // the deallocator then, so none that works there passes null.
    if (deallocator != nullptr && TF_DataTypeSize(dtype) > 0 &&
        reinterpret_cast<uintptr_t>(data) % runnel::kBufferAlignment != 0) {
      TF_Tensor* copy = TF_AllocateTensor(dtype, dims, num_dims, length);
      if (copy == nullptr) return nullptr;
      std::memcpy(copy->data, data, length);
      copy->replaces_clients_memory = true;
      return copy;
    }
    tensor->data = data;
    tensor->keeper = std::move(keeper);
    return new TF_Tensor(*std::move(tensor));
  });
}

TF_Tensor* TF_AllocateTensor(TF_DataType dtype, const int64_t* dims, int num_dims, size_t length) {
  return runnel::OrNull<TF_Tensor>([&] {
    std::optional<TF_Tensor> tensor = runnel::Allocate(dtype, dims, num_dims, length);
    return tensor.has_value() ? new TF_Tensor(*std::move(tensor)) : nullptr;
  });
}

void TF_DeleteTensor(TF_Tensor* tensor) { delete tensor; }

TF_DataType TF_TensorType(const TF_Tensor* tensor) {
  return static_cast<TF_DataType>(tensor->dtype);
}

int TF_NumDims(const TF_Tensor* tensor) { return tensor->shape.rank(); }

int64_t TF_Dim(const TF_Tensor* tensor, int axis) {
  return axis >= 0 && axis < tensor->shape.rank() ? tensor->shape.dim(axis) : -1;
}

int64_t TF_TensorElementCount(const TF_Tensor* tensor) { return tensor->shape.num_elements(); }

size_t TF_TensorByteSize(const TF_Tensor* tensor) { return tensor->bytes; }

void* TF_TensorData(const TF_Tensor* tensor) { return tensor->data; }

size_t TF_TensorDefaultAlignment() { return runnel::kBufferAlignment; }

bool TF_TensorIsAligned(const TF_Tensor* tensor) {
  return reinterpret_cast<uintptr_t>(tensor->data) % runnel::kBufferAlignment == 0;
}

TF_Tensor* TF_TensorMaybeMove(TF_Tensor* tensor) {
  return tensor->storage.is_exclusive() ? tensor : nullptr;
}

void TF_SetShape(TF_Tensor* tensor, const int64_t* dims, int num_dims) {
  if (const auto described = runnel::Describe(TF_TensorType(tensor), dims, num_dims, tensor->bytes))
    tensor->shape = described->shape;
}

void TF_TensorBitcastFrom(const TF_Tensor* from, TF_DataType dtype, TF_Tensor* to,
                          const int64_t* dims, int num_dims, TF_Status* status) {
  runnel::Report(status, [&] {
    const size_t size = TF_DataTypeSize(dtype),
                 bytes = TF_DataTypeSize(TF_TensorType(from)) * from->shape.num_elements();
    const std::optional<TF_Tensor> described = runnel::Describe(dtype, dims, num_dims, bytes);
    if (size == 0 || !runnel::kPlainTypes.contains(from->dtype) || !described.has_value() ||
        size * described->shape.num_elements() != bytes)
      return runnel::InvalidArgument("the new type and shape must take just the bytes of %v%v",
                                     from->dtype, from->shape);
    *to = {described->dtype, described->shape, from->data, bytes, from->storage, from->keeper};
    return absl::OkStatus();
  });
}

void TF_TensorFromProto(const TF_Buffer* from, TF_Tensor* to, TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::Tensor tensor,
                     runnel::ParseTensorProto(runnel::BytesOf(from), runnel::DataType::kInvalid));
    ASSIGN_OR_RETURN(*to, runnel::ToC(std::move(tensor)));
    return absl::OkStatus();
  });
}

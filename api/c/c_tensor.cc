#include "api/c/c_tensor.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "framework/errors.h"

namespace runnel {
namespace {

std::span<TF_TString> StringsOf(const TF_Tensor& tensor) {
  return {static_cast<TF_TString*>(tensor.data), tensor.bytes / sizeof(TF_TString)};
}

// Null unless `bytes` can hold a tensor of that dtype and shape.
std::unique_ptr<TF_Tensor> Describe(TF_DataType dtype, const int64_t* dims, int rank,
                                    size_t bytes) {
  if (rank < 0 || rank > kMaxRank) return nullptr;
  auto tensor = std::make_unique<TF_Tensor>();
  tensor->dtype = static_cast<DataType>(dtype);
  tensor->shape = Shape(std::span(dims, rank));
  const auto element_bytes =
      static_cast<int64_t>(dtype == TF_STRING ? sizeof(TF_TString) : TF_DataTypeSize(dtype));
  if (!tensor->shape.CheckConcrete().ok() ||
      std::cmp_greater(MultiplyDims(tensor->shape.num_elements(), element_bytes), bytes))
    return nullptr;
  tensor->bytes = bytes;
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

absl::StatusOr<TF_Tensor*> ToC(Tensor tensor) {
  if (tensor.dtype() == DataType::kString) {
    TF_Tensor* strings = TF_AllocateTensor(TF_STRING, tensor.shape().dims().data(), tensor.rank(),
                                           tensor.size() * sizeof(TF_TString));
    if (strings == nullptr)
      return ResourceExhausted("no memory for a tensor %s", tensor.Describe());
    for (int64_t i = 0; i < tensor.size(); ++i) {
      const std::string& text = tensor.data<std::string>()[i];
      TF_StringCopy(&StringsOf(*strings)[i], text.data(), text.size());
    }
    return strings;
  }
  auto* result = new TF_Tensor;
  result->dtype = tensor.dtype();
  result->shape = tensor.shape();
  result->data = tensor.data();
  result->bytes = kPlainTypes.contains(tensor.dtype()) ? tensor.byte_size() : 0;
  result->storage = std::move(tensor);
  return result;
}

}  // namespace runnel

TF_Tensor::~TF_Tensor() {
  if (deallocator != nullptr) deallocator(data, bytes, deallocator_argument);
  if (dtype != runnel::DataType::kString || !storage.has_value()) return;
  for (TF_TString& string : runnel::StringsOf(*this)) TF_StringDealloc(&string);
}

size_t TF_DataTypeSize(TF_DataType dtype) {
  const auto own = static_cast<runnel::DataType>(dtype);
  return runnel::kPlainTypes.contains(own) ? runnel::ElementSize(own) : 0;
}

TF_Tensor* TF_NewTensor(TF_DataType dtype, const int64_t* dims, int num_dims, void* data,
                        size_t length, void (*deallocator)(void*, size_t, void*),
                        void* deallocator_argument) {
  std::unique_ptr<TF_Tensor> tensor = runnel::Describe(dtype, dims, num_dims, length);
  if (tensor == nullptr) {
    if (deallocator != nullptr) deallocator(data, length, deallocator_argument);
    return nullptr;
  }
  tensor->data = data;
  tensor->deallocator = deallocator;
  tensor->deallocator_argument = deallocator_argument;
  return tensor.release();
}

TF_Tensor* TF_AllocateTensor(TF_DataType dtype, const int64_t* dims, int num_dims, size_t length) {
  std::unique_ptr<TF_Tensor> tensor = runnel::Describe(dtype, dims, num_dims, length);
  if (tensor == nullptr) return nullptr;
  tensor->storage =
      runnel::Tensor::Allocate(runnel::DataType::kUint8, {static_cast<int64_t>(length)})
          .value_or(runnel::Tensor());
  if (!tensor->storage.has_value()) return nullptr;
  if (dtype == TF_STRING) runnel::Clear(tensor->storage);
  tensor->data = tensor->storage.data();
  return tensor.release();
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

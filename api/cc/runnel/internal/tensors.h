#ifndef RUNNEL_API_CC_RUNNEL_INTERNAL_TENSORS_H_
#define RUNNEL_API_CC_RUNNEL_INTERNAL_TENSORS_H_

// Arrays and statuses, to and from their forms in the C API.

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runnel/c_api.h"
#include "runnel/runnel.h"

namespace runnel::internal {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

class CStatus {
 public:
  TF_Status* get() const { return status_.get(); }
  bool ok() const { return TF_GetCode(get()) == TF_OK; }
  Status ToStatus() const { return {static_cast<Code>(TF_GetCode(get())), TF_Message(get())}; }

 private:
  Owned<TF_Status> status_{TF_NewStatus(), TF_DeleteStatus};
};

inline ElementType ElementTypeFor(TF_DataType dtype) {
  return dtype == TF_STRING || TF_DataTypeSize(dtype) > 0 ? static_cast<ElementType>(dtype)
                                                          : ElementType::kOther;
}

enum class Elements : uint8_t { kBorrow, kCopy };

// `role` names the array in messages.
inline Result<Owned<TF_Tensor>> TensorOf(const std::string& role, const Array& array,
                                         Elements use) {
  const auto dtype = static_cast<TF_DataType>(array.type());
  if (ElementTypeFor(dtype) == ElementType::kOther)
    return Status(Code::kInvalidArgument, role + " has no element type");
  const size_t size = array.raw_data() == nullptr ? 0 : array.size();
  const size_t bytes = size * (dtype == TF_STRING ? sizeof(TF_TString) : TF_DataTypeSize(dtype));
  const int rank = static_cast<int>(array.shape().size());
  Owned<TF_Tensor> tensor(
      dtype == TF_STRING || use == Elements::kCopy
          ? TF_AllocateTensor(dtype, array.shape().data(), rank, bytes)
          : TF_NewTensor(dtype, array.shape().data(), rank, const_cast<void*>(array.raw_data()),
                         bytes, nullptr, nullptr),
      TF_DeleteTensor);
  if (tensor == nullptr || static_cast<size_t>(TF_TensorElementCount(tensor.get())) != size) {
    std::string dims;
    for (const int64_t dim : array.shape()) dims += (dims.empty() ? "" : ",") + std::to_string(dim);
    return Status(Code::kInvalidArgument, role + " has " + std::to_string(size) +
                                              " elements, which do not make the shape [" + dims +
                                              "]");
  }
  for (size_t i = 0; dtype == TF_STRING && i < size; ++i) {
    const std::string& text = array.data<std::string>()[i];
    (use == Elements::kCopy ? TF_StringCopy : TF_StringAssignView)(
        static_cast<TF_TString*>(TF_TensorData(tensor.get())) + i, text.data(), text.size());
  }
  if (dtype != TF_STRING && use == Elements::kCopy && bytes > 0)
    std::memcpy(TF_TensorData(tensor.get()), array.raw_data(), bytes);
  return {std::move(tensor)};
}

inline Array ArrayOf(Owned<TF_Tensor> tensor) {
  std::vector<int64_t> shape;
  for (int axis = 0; axis < TF_NumDims(tensor.get()); ++axis)
    shape.push_back(TF_Dim(tensor.get(), axis));
  const ElementType type = ElementTypeFor(TF_TensorType(tensor.get()));
  const auto size = static_cast<size_t>(TF_TensorElementCount(tensor.get()));
  const void* const data = TF_TensorData(tensor.get());
  if (type != ElementType::kString) return {type, std::move(shape), data, size, std::move(tensor)};
  const auto texts = std::make_shared<std::vector<std::string>>();
  for (size_t i = 0; i < size; ++i) {
    const TF_TString* const text = static_cast<const TF_TString*>(data) + i;
    texts->emplace_back(TF_StringGetDataPointer(text), TF_StringGetSize(text));
  }
  return {type, std::move(shape), texts->data(), size, texts};
}

}  // namespace runnel::internal

#endif  // RUNNEL_API_CC_RUNNEL_INTERNAL_TENSORS_H_

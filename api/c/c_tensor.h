#ifndef RUNNEL_API_C_C_TENSOR_H_
#define RUNNEL_API_C_C_TENSOR_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "framework/tensor.h"
#include "tensorflow/c/c_api.h"

struct TF_Tensor {
  TF_Tensor() = default;
  TF_Tensor(const TF_Tensor&) = delete;
  TF_Tensor& operator=(const TF_Tensor&) = delete;
  ~TF_Tensor();

  runnel::DataType dtype = runnel::DataType::kInvalid;
  runnel::Shape shape;
  void* data = nullptr;
  size_t bytes = 0;
  // The memory is in `storage`, or else it is the client's.
  runnel::Tensor storage;
  void (*deallocator)(void*, size_t, void*) = nullptr;
  void* deallocator_argument = nullptr;
};

namespace runnel {

// The result may borrow the tensor's memory.
absl::StatusOr<Tensor> FromC(const TF_Tensor& tensor);

// `tensor` must be the caller's own.
absl::StatusOr<TF_Tensor*> ToC(Tensor tensor);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_TENSOR_H_

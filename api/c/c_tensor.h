#ifndef RUNNEL_API_C_C_TENSOR_H_
#define RUNNEL_API_C_C_TENSOR_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"
#include "tensorflow/c/c_api.h"

// Copies share the data.
struct TF_Tensor {
  runnel::DataType dtype = runnel::DataType::kInvalid;
  runnel::Shape shape;
  void* data = nullptr;
  size_t bytes = 0;
  // The data is in `storage`, or else `keeper` releases it: the client's memory, and strings.
  runnel::Tensor storage = {};
  std::shared_ptr<void> keeper = nullptr;
  bool replaces_clients_memory = false;  // TF_NewTensor has copied what it was given.
};

namespace runnel {

// The result may borrow the tensor's memory.
absl::StatusOr<Tensor> FromC(const TF_Tensor& tensor);

// In these, the tensors must be the caller's own.
absl::StatusOr<TF_Tensor> ToC(Tensor tensor);
absl::StatusOr<TF_Tensor*> NewCTensor(Tensor tensor);
// Gives `outputs` a new tensor for each of `results`, or nulls on failure.
absl::Status HandOver(std::span<Tensor> results, TF_Tensor** outputs);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_TENSOR_H_

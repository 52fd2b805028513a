#ifndef RUNNEL_KERNELS_GPU_CUDA_DNN_H_
#define RUNNEL_KERNELS_GPU_CUDA_DNN_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "kernels/gpu/runtime/commands.h"

struct cudnnContext;

namespace runnel::gpu {

// cuDNN on one stream. Its handle is never destroyed: see CudaStream.
class Dnn {
 public:
  static absl::Status Load();

  Dnn(cudaStream_t stream, bool allows_tf32);
  Dnn(const Dnn&) = delete;
  Dnn& operator=(const Dnn&) = delete;
  ~Dnn();

  bool Takes(const LibraryConvolution& call);
  absl::Status Convolve(const LibraryConvolution& call);

 private:
  struct Setup;

  absl::Status Open();
  // Returns null if cuDNN has no exact algorithm for the convolution.
  const Setup* SetupFor(const LibraryConvolution& call);
  std::unique_ptr<Setup> MakeSetup(const LibraryConvolution& call);

  cudaStream_t stream_;
  const bool allows_tf32_;
  cudnnContext* handle_ = nullptr;
  std::map<std::string, std::unique_ptr<Setup>> setups_;  // By the bytes of the shape.
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_DNN_H_

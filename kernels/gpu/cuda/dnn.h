#ifndef RUNNEL_KERNELS_GPU_CUDA_DNN_H_
#define RUNNEL_KERNELS_GPU_CUDA_DNN_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "kernels/gpu/runtime/commands.h"

struct cudnnContext;

namespace runnel::gpu {

// cuDNN on one stream.
class Dnn {
 public:
  static absl::Status Load();

  Dnn();
  Dnn(const Dnn&) = delete;
  Dnn& operator=(const Dnn&) = delete;
  ~Dnn();

  // Does nothing once it has succeeded.
  absl::Status Open(cudaStream_t stream, std::span<char> workspace, bool allows_tf32);
  bool Takes(const LibraryConvolution& call);
  absl::Status Convolve(const LibraryConvolution& call);

 private:
  struct Setup;

  // Null if cuDNN has no exact way to do it.
  const Setup* SetupFor(const LibraryConvolution& call);
  std::unique_ptr<Setup> MakeSetup(const LibraryConvolution& call);

  cudnnContext* handle_ = nullptr;
  std::span<char> workspace_;
  bool allows_tf32_ = false;
  std::map<std::string, std::unique_ptr<Setup>> setups_;  // By the bytes of the shape.
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_DNN_H_

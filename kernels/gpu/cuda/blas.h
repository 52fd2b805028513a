#ifndef RUNNEL_KERNELS_GPU_CUDA_BLAS_H_
#define RUNNEL_KERNELS_GPU_CUDA_BLAS_H_

#include <cuda_runtime_api.h>

#include "absl/status/status.h"
#include "kernels/gpu/runtime/commands.h"

struct cublasContext;

namespace runnel::gpu {

// cuBLAS on one stream. Its handle is never destroyed: see CudaStream.
class Blas {
 public:
  static absl::Status Load();

  Blas(cudaStream_t stream, bool allows_tf32) : stream_(stream), allows_tf32_(allows_tf32) {}
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;

  // Does nothing once it has succeeded. It may not run while the stream is being captured.
  absl::Status Open();
  absl::Status Multiply(const LibraryGemm& call);

 private:
  cudaStream_t stream_;
  const bool allows_tf32_;
  cublasContext* handle_ = nullptr;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_BLAS_H_

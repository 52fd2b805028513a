#ifndef RUNNEL_KERNELS_GPU_CUDA_BLAS_H_
#define RUNNEL_KERNELS_GPU_CUDA_BLAS_H_

#include <cuda_runtime_api.h>

#include <span>

#include "absl/status/status.h"
#include "kernels/gpu/programs/contraction.h"

struct cublasContext;

namespace runnel::gpu {

// cuBLAS on one stream.
class Blas {
 public:
  static absl::Status Load();

  Blas() = default;
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  // Does nothing once it has succeeded.
  absl::Status Open(cudaStream_t stream, std::span<char> workspace, bool allows_tf32);
  absl::Status Multiply(const Gemm& gemm);

 private:
  cublasContext* handle_ = nullptr;
  bool allows_tf32_ = false;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_BLAS_H_

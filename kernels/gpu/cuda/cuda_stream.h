#ifndef RUNNEL_KERNELS_GPU_CUDA_CUDA_STREAM_H_
#define RUNNEL_KERNELS_GPU_CUDA_CUDA_STREAM_H_

#include <cuda_runtime_api.h>

#include <memory>

#include "absl/status/statusor.h"
#include "kernels/gpu/cuda/blas.h"
#include "kernels/gpu/cuda/dnn.h"
#include "kernels/gpu/cuda/driver.h"
#include "kernels/gpu/runtime/commands.h"

namespace runnel::gpu {

// A CUDA stream with its pinned memory and its libraries' handles, which turns commands into calls
// of the driver. The context must be current. One is reused and never destroyed, because destroying
// a handle or freeing pinned memory synchronizes the whole GPU. That would wait for other sessions'
// loops, and would break any graph that another thread is capturing.
class CudaStream {
 public:
  static absl::StatusOr<std::unique_ptr<CudaStream>> Open(const Context& context, bool allows_tf32);

  cudaStream_t handle() const { return handle_; }
  char* staging() const { return staging_; }
  Blas& blas() { return blas_; }
  Dnn& dnn() { return dnn_; }

  // Does the work of Queue::Issue.
  absl::Status Issue(const CommandList& commands, int begin, int end);

 private:
  CudaStream(cudaStream_t handle, char* staging, bool can_overlap, bool allows_tf32)
      : handle_(handle),
        staging_(staging),
        can_overlap_(can_overlap),
        blas_(handle, allows_tf32),
        dnn_(handle, allows_tf32) {}

  absl::Status Issue(const Command& command);
  absl::Status Launch(Command command);
  absl::Status Launch(const GeneratedKernel& kernel);
  absl::Status Copy(const Transfer& transfer);
  // Lets a kernel start while the one before it ends, if both are Runnel's own.
  cudaLaunchAttribute Overlap();

  cudaStream_t handle_;
  char* const staging_;
  const bool can_overlap_;
  Blas blas_;
  Dnn dnn_;
  bool follows_own_kernel_ = false;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_CUDA_STREAM_H_

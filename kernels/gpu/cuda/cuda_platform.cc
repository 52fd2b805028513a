#include "kernels/gpu/cuda/cuda_platform.h"

#include "framework/errors.h"
#include "kernels/gpu/cuda/blas.h"
#include "kernels/gpu/cuda/cuda_memory.h"
#include "kernels/gpu/cuda/cuda_queue.h"
#include "kernels/gpu/cuda/dnn.h"
#include "kernels/gpu/cuda/driver.h"

namespace runnel::gpu {
namespace {

class CudaPlatform final : public Platform {
 public:
  CudaPlatform(const Context& context, bool allows_tf32)
      : context_(context), allows_tf32_(allows_tf32) {}

  absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() override {
    return OpenCudaQueue(context_, allows_tf32_);
  }
  Allocator& lasting_memory() override { return lasting_memory_; }

 private:
  const Context context_;
  const bool allows_tf32_;
  LastingMemory lasting_memory_{context_};
};

}  // namespace

absl::StatusOr<std::shared_ptr<Platform>> OpenCudaPlatform(bool allows_tf32) {
  ASSIGN_OR_RETURN(const Context context, Context::Open());
  RETURN_IF_ERROR(Blas::Load());
  RETURN_IF_ERROR(Dnn::Load());
  return std::make_shared<CudaPlatform>(context, allows_tf32);
}

}  // namespace runnel::gpu

#include "kernels/gpu/cuda/cuda_platform.h"

#include <atomic>

#include "framework/errors.h"
#include "framework/stream.h"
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

  int processors() const override {
    int count = 0;
    return cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess ? count
                                                                                            : 0;
  }

  absl::StatusOr<std::shared_ptr<const DeviceCode>> Load(const std::string& ptx,
                                                         const std::string& name) override {
    static std::atomic<int64_t> serial = 0;
    const Context::Scope scope(context_);
    cudaLibrary_t library = nullptr;
    RETURN_IF_ERROR(CudaStatus(
        cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load generated code"));
    const std::shared_ptr<DeviceCode> code(new DeviceCode{nullptr, ++serial},
                                           [library](const DeviceCode* done) {
                                             cudaLibraryUnload(library);
                                             delete done;
                                           });
    cudaKernel_t kernel = nullptr;
    RETURN_IF_ERROR(
        CudaStatus(cudaLibraryGetKernel(&kernel, library, name.c_str()), "find generated code"));
    code->handle = kernel;
    // The driver would otherwise assemble it within the first launch.
    cudaFuncAttributes attributes = {};
    RETURN_IF_ERROR(
        CudaStatus(cudaFuncGetAttributes(&attributes, code->handle), "assemble generated code"));
    return code;
  }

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

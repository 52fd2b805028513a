#include "kernels/gpu/cuda/cuda_platform.h"

#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "kernels/gpu/cuda/blas.h"
#include "kernels/gpu/cuda/cuda_memory.h"
#include "kernels/gpu/cuda/cuda_queue.h"
#include "kernels/gpu/cuda/cuda_stream.h"
#include "kernels/gpu/cuda/dnn.h"
#include "kernels/gpu/cuda/driver.h"
#include "kernels/gpu/cuda/linker.h"

namespace runnel::gpu {
namespace {

absl::StatusOr<AcceleratorTraits> TraitsOf(const Context& context) {
  // Every GPU that has clusters can run one of this size.
  constexpr int kPortableClusterBlocks = 8;
  const Context::Scope scope(context);
  AcceleratorTraits traits = {.processors = context.Attribute(cudaDevAttrMultiProcessorCount)};
  if (context.Attribute(cudaDevAttrClusterLaunch) != 0)
    traits.cluster_blocks = kPortableClusterBlocks;
  if (context.Attribute(cudaDevAttrCooperativeLaunch) == 0) traits.processors = 1;
  size_t free_bytes = 0;
  RETURN_IF_ERROR(
      CudaStatus(cudaMemGetInfo(&free_bytes, &traits.memory_bytes), "ask for the GPU's memory"));
  return traits;
}

class CudaPlatform final : public Platform {
 public:
  CudaPlatform(const Context& context, const AcceleratorTraits& traits, const CudaOptions& options)
      : context_(context),
        traits_(traits),
        allows_tf32_(options.allows_tf32),
        uses_memory_pools_(options.may_use_memory_pools &&
                           context.Attribute(cudaDevAttrMemoryPoolsSupported) != 0) {}

  absl::StatusOr<std::unique_ptr<Queue>> OpenQueue() override {
    ASSIGN_OR_RETURN(std::unique_ptr<CudaStream> stream, TakeStream());
    const auto give_back = [this](CudaStream* done) {
      context_.Release([&] {
        const absl::MutexLock lock(mutex_);
        idle_streams_.emplace_back(done);
      });
    };
    return MakeCudaQueue(context_, {stream.release(), give_back}, uses_memory_pools_);
  }
  Allocator& lasting_memory() override { return lasting_memory_; }
  const AcceleratorTraits& traits() const override { return traits_; }

  absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                   const std::string& name) override {
    const Context::Scope scope(context_);
    ASSIGN_OR_RETURN(const std::string image, LinkWithMathLibrary(ptx));
    cudaLibrary_t loaded = nullptr;
    RETURN_IF_ERROR(CudaStatus(
        cudaLibraryLoadData(&loaded, image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load generated code"));
    const std::shared_ptr<void> library(
        loaded, [this](cudaLibrary_t done) { context_.Release([&] { cudaLibraryUnload(done); }); });
    cudaKernel_t kernel = nullptr;
    RETURN_IF_ERROR(
        CudaStatus(cudaLibraryGetKernel(&kernel, loaded, name.c_str()), "find generated code"));
    // The driver would otherwise assemble it within the first launch.
    cudaFuncAttributes attributes = {};
    RETURN_IF_ERROR(CudaStatus(cudaFuncGetAttributes(&attributes, static_cast<void*>(kernel)),
                               "assemble generated code"));
    return std::shared_ptr<const void>(library, kernel);
  }

 private:
  absl::StatusOr<std::unique_ptr<CudaStream>> TakeStream() {
    const Context::Scope scope(context_);
    const absl::MutexLock lock(mutex_);
    if (idle_streams_.empty()) return CudaStream::Open(context_, allows_tf32_);
    std::unique_ptr<CudaStream> stream = std::move(idle_streams_.back());
    idle_streams_.pop_back();
    return stream;
  }

  const Context context_;
  const AcceleratorTraits traits_;
  const bool allows_tf32_, uses_memory_pools_;
  LastingMemory lasting_memory_{context_};
  absl::Mutex mutex_;
  std::vector<std::unique_ptr<CudaStream>> idle_streams_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::shared_ptr<Platform>> OpenCudaPlatform(const CudaOptions& options) {
  ASSIGN_OR_RETURN(const Context context, Context::Open(options.ordinal));
  RETURN_IF_ERROR(Blas::Load());
  RETURN_IF_ERROR(Dnn::Load());
  ASSIGN_OR_RETURN(const AcceleratorTraits traits, TraitsOf(context));
  return std::make_shared<CudaPlatform>(context, traits, options);
}

}  // namespace runnel::gpu

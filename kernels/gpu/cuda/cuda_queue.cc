#include "kernels/gpu/cuda/cuda_queue.h"

#include <cuda_runtime_api.h>

#include <chrono>
#include <thread>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/gpu/cuda/cuda_graph.h"
#include "kernels/gpu/cuda/cuda_memory.h"
#include "kernels/gpu/runtime/commands.h"

namespace runnel::gpu {
namespace {

class CudaQueue final : public Queue {
 public:
  CudaQueue(const Context& context, std::shared_ptr<CudaStream> stream, bool uses_memory_pools)
      : context_(context), stream_(std::move(stream)) {
    if (uses_memory_pools) {
      memory_ = std::make_unique<StreamOrderedMemory>(context, stream_->handle());
    } else {
      memory_ = std::make_unique<LastingMemory>(context);
    }
  }

  Allocator& device_memory() override { return *memory_; }
  char* staging() override { return stream_->staging(); }

  bool Takes(const LibraryConvolution& convolution) override {
    const Context::Scope scope(context_);
    return stream_->dnn().Takes(convolution);
  }

  absl::Status Issue(const CommandList& commands, int begin, int end) override {
    const Context::Scope scope(context_);
    return stream_->Issue(commands, begin, end);
  }

  absl::StatusOr<Recording> Record(const CommandList& commands) override {
    const Context::Scope scope(context_);
    ASSIGN_OR_RETURN(cudaGraphExec_t graph, RecordGraph(commands, *stream_));
    return Recording(graph, [&context = context_](cudaGraphExec_t done) {
      context.Release([&] { cudaGraphExecDestroy(done); });
    });
  }

  absl::Status Replay(const Recording& recording) override {
    const Context::Scope scope(context_);
    replaying_ = recording;
    return CudaStatus(
        cudaGraphLaunch(static_cast<cudaGraphExec_t>(recording.get()), stream_->handle()),
        "launch a graph");
  }

  absl::Status Wait(absl::FunctionRef<void()> poll) override {
    // Past this much, a nap adds little to the wait and frees the core.
    constexpr std::chrono::milliseconds kLongestSpin{10};
    constexpr std::chrono::microseconds kNap{100};
    const Context::Scope scope(context_);
    const auto end_of_spin = std::chrono::steady_clock::now() + kLongestSpin;
    cudaError_t state = cudaSuccess;
    while ((state = cudaStreamQuery(stream_->handle())) == cudaErrorNotReady) {
      poll();
      if (std::chrono::steady_clock::now() > end_of_spin) std::this_thread::sleep_for(kNap);
    }
    replaying_ = nullptr;
    return CudaStatus(state, "finish the GPU's work");
  }

 private:
  const Context& context_;
  const std::shared_ptr<CudaStream> stream_;
  std::unique_ptr<Allocator> memory_;
  // Destroying a graph may wait for it, so the last one is kept until the queue's own wait.
  Recording replaying_;
};

}  // namespace

std::unique_ptr<Queue> MakeCudaQueue(const Context& context, std::shared_ptr<CudaStream> stream,
                                     bool uses_memory_pools) {
  return std::make_unique<CudaQueue>(context, std::move(stream), uses_memory_pools);
}

}  // namespace runnel::gpu

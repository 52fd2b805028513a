#include "kernels/gpu/cuda/cuda_queue.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "framework/errors.h"
#include "framework/shape.h"
#include "kernels/gpu/cuda/blas.h"
#include "kernels/gpu/cuda/cuda_memory.h"
#include "kernels/gpu/cuda/dnn.h"
#include "kernels/gpu/cuda/entry_points.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/runtime/replay_cache.h"

namespace runnel::gpu {
namespace {

class CudaQueue final : public Queue {
 public:
  CudaQueue(const Context& context, cudaStream_t stream, bool allows_tf32)
      : context_(context),
        stream_(stream),
        allows_tf32_(allows_tf32),
        device_memory_(context, stream),
        pinned_memory_(context) {}

  ~CudaQueue() override {
    const Context::Scope scope(context_);
    kept_.reset();
    if (!workspace_.empty()) device_memory_.Deallocate(workspace_.data(), workspace_.size());
    cudaStreamSynchronize(stream_);  // Lets the driver's pool give the memory back.
    cudaStreamDestroy(stream_);
  }

  Allocator& device_memory() override { return device_memory_; }
  Allocator& pinned_memory() override { return pinned_memory_; }

  bool TakesGemm() const override { return true; }

  bool Takes(const LibraryConvolution& convolution) override {
    const Context::Scope scope(context_);
    return AllocateWorkspace().ok() && kept_->dnn.Open(stream_, workspace_, allows_tf32_).ok() &&
           kept_->dnn.Takes(convolution);
  }

  absl::Status Submit(const CommandList& commands) override {
    constexpr int kLeastGraphSize = 3;
    const Context::Scope scope(context_);
    ReplayCache::Recording* const graph =
        commands.size() < kLeastGraphSize ? nullptr : kept_->graphs.Find(commands.words());
    if (graph == nullptr) return Issue(commands);
    if (*graph == nullptr) {
      ASSIGN_OR_RETURN(*graph, Capture(commands));
    }
    return CudaStatus(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph->get()), stream_),
                      "launch a graph");
  }

  absl::Status Wait() override {
    const Context::Scope scope(context_);
    return CudaStatus(cudaStreamSynchronize(stream_), "finish the GPU's work");
  }

  void Trim() override {
    const Context::Scope scope(context_);
    kept_->graphs.EndRun();
  }

 private:
  // What must end while the context is current.
  struct Kept {
    Blas blas;
    Dnn dnn;
    ReplayCache graphs;
  };

  absl::Status AllocateWorkspace() {
    constexpr size_t kBytes = size_t{64} << 20;
    if (!workspace_.empty()) return absl::OkStatus();
    void* const data = device_memory_.Allocate(kBytes);
    if (data == nullptr) return ResourceExhausted("no GPU memory for the libraries' workspace");
    workspace_ = {static_cast<char*>(data), kBytes};
    return absl::OkStatus();
  }

  absl::StatusOr<ReplayCache::Recording> Capture(const CommandList& commands) {
    RETURN_IF_ERROR(CudaStatus(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed),
                               "record a graph"));
    absl::Status status = Issue(commands);
    cudaGraph_t graph = nullptr;
    status.Update(CudaStatus(cudaStreamEndCapture(stream_, &graph), "record a graph"));
    cudaGraphExec_t executable = nullptr;
    if (status.ok())
      status = CudaStatus(cudaGraphInstantiate(&executable, graph), "instantiate a graph");
    if (graph != nullptr) cudaGraphDestroy(graph);
    RETURN_IF_ERROR(status);
    return ReplayCache::Recording(executable, cudaGraphExecDestroy);
  }

  absl::Status Issue(const CommandList& commands) {
    follows_program_ = false;
    for (int i = 0; i < commands.size(); ++i) RETURN_IF_ERROR(Issue(commands[i]));
    return absl::OkStatus();
  }

  absl::Status Issue(const Command& command) {
    if (command.Is<Transfer>()) return Copy(command.As<Transfer>());
    if (command.type < Programs::kSize) return Launch(command);
    follows_program_ = false;
    if (command.Is<GeneratedKernel>()) return LaunchTogether(command.As<GeneratedKernel>());
    if (command.Is<LibraryConvolution>())
      return kept_->dnn.Convolve(command.As<LibraryConvolution>());
    RETURN_IF_ERROR(AllocateWorkspace());
    RETURN_IF_ERROR(kept_->blas.Open(stream_, workspace_, allows_tf32_));
    return kept_->blas.Multiply(command.As<Gemm>());
  }

  absl::Status Launch(Command command) {
    const int block = std::max(kBlockSize, command.grid.team_size);
    const int64_t blocks = CeilDiv(command.grid.items, block / command.grid.team_size);
    if (blocks > std::numeric_limits<int32_t>::max())
      return ResourceExhausted("%d elements are too many for one launch on the GPU",
                               command.grid.items);
    cudaLaunchAttribute overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                   .pad = {},
                                   .val = {.programmaticStreamSerializationAllowed = 1}};
    const bool overlaps = std::exchange(follows_program_, true) && context_.generation() >= 9;
    const cudaLaunchConfig_t config = {dim3(blocks), dim3(block), 0,
                                       stream_,      &overlap,    overlaps ? 1U : 0U};
    void* arguments[] = {const_cast<void*>(command.arguments), &command.grid};
    return CudaStatus(cudaLaunchKernelExC(&config, EntryPoint(command.type), arguments),
                      "launch a kernel");
  }

  absl::Status LaunchTogether(GeneratedKernel kernel) {
    cudaLaunchAttribute together = {
        .id = cudaLaunchAttributeCooperative, .pad = {}, .val = {.cooperative = 1}};
    const cudaLaunchConfig_t config = {dim3(kernel.blocks), dim3(kernel.threads),       0, stream_,
                                       &together,           kernel.blocks > 1 ? 1U : 0U};
    void* arguments[DeviceCode::kMaxParameters];
    for (size_t i = 0; i < std::size(arguments); ++i) arguments[i] = &kernel.parameters[i];
    return CudaStatus(cudaLaunchKernelExC(&config, kernel.code.handle, arguments),
                      "launch generated code");
  }

  absl::Status Copy(const Transfer& transfer) {
    // A kernel reaches pinned memory sooner than a copy engine starts.
    constexpr int64_t kMostBytesForKernel = 1 << 16;
    if (transfer.bytes > kMostBytesForKernel) {
      follows_program_ = false;
      return CudaStatus(
          cudaMemcpyAsync(
              transfer.to, transfer.from, transfer.bytes,
              transfer.is_to_host != 0 ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice, stream_),
          "copy between the host and the GPU");
    }
    absl::Status status;
    VisitUnit(AddressOf(transfer.from) | AddressOf(transfer.to) | transfer.bytes,
              [&]<typename Unit>() {
                const int64_t count = transfer.bytes / int64_t{sizeof(Unit)};
                const Move<Unit> move = {static_cast<const Unit*>(transfer.from),
                                         static_cast<Unit*>(transfer.to),
                                         {1, {count}, {{1}, {1}}}};
                status = Launch({Programs::kIndexOf<Move<Unit>>, {count}, &move});
              });
    return status;
  }

  const Context& context_;
  cudaStream_t stream_;
  const bool allows_tf32_;
  StreamOrderedMemory device_memory_;
  PinnedMemory pinned_memory_;
  std::span<char> workspace_;
  std::unique_ptr<Kept> kept_ = std::make_unique<Kept>();
  bool follows_program_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Queue>> OpenCudaQueue(const Context& context, bool allows_tf32) {
  const Context::Scope scope(context);
  cudaStream_t stream = nullptr;
  RETURN_IF_ERROR(
      CudaStatus(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream"));
  return std::make_unique<CudaQueue>(context, stream, allows_tf32);
}

}  // namespace runnel::gpu

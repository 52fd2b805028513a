#include "kernels/gpu/cuda/cuda_stream.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/tensor/shape.h"
#include "kernels/gpu/cuda/entry_points.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

absl::StatusOr<std::unique_ptr<CudaStream>> CudaStream::Open(const Context& context,
                                                             bool allows_tf32) {
  cudaStream_t handle = nullptr;
  RETURN_IF_ERROR(
      CudaStatus(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), "make a stream"));
  void* staging = nullptr;
  const absl::Status status =
      CudaStatus(cudaHostAlloc(&staging, Queue::kStagingBytes, cudaHostAllocMapped),
                 "get pinned memory for copies to the GPU");
  if (!status.ok()) cudaStreamDestroy(handle);
  RETURN_IF_ERROR(status);
  return std::unique_ptr<CudaStream>(
      new CudaStream(handle, static_cast<char*>(staging), context.generation() >= 9, allows_tf32));
}

absl::Status CudaStream::Issue(const CommandList& commands, int begin, int end) {
  follows_own_kernel_ = false;
  for (int i = begin; i < end; ++i) RETURN_IF_ERROR(Issue(commands[i]));
  return absl::OkStatus();
}

absl::Status CudaStream::Issue(const Command& command) {
  if (command.Is<Transfer>()) return Copy(command.As<Transfer>());
  if (command.type < Functors::kSize) return Launch(command);
  if (command.Is<GeneratedKernel>()) return Launch(command.As<GeneratedKernel>());
  follows_own_kernel_ = false;
  if (command.Is<LibraryConvolution>()) return dnn_.Convolve(command.As<LibraryConvolution>());
  return blas_.Multiply(command.As<LibraryGemm>());
}

cudaLaunchAttribute CudaStream::Overlap() {
  if (!std::exchange(follows_own_kernel_, true) || !can_overlap_) return {};
  return {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
          .pad = {},
          .val = {.programmaticStreamSerializationAllowed = 1}};
}

absl::Status CudaStream::Launch(Command command) {
  const int block = std::max(kBlockSize, command.grid.team_size);
  const int64_t blocks = CeilDiv(command.grid.items, block / command.grid.team_size);
  if (blocks > std::numeric_limits<int32_t>::max())
    return ResourceExhausted("%d elements are too many for one launch on the GPU",
                             command.grid.items);
  cudaLaunchAttribute overlap = Overlap();
  const cudaLaunchConfig_t config = {dim3(blocks), dim3(block), 0, handle_, &overlap, 1};
  void* arguments[] = {const_cast<void*>(command.arguments), &command.grid};
  return CudaStatus(cudaLaunchKernelExC(&config, EntryPoint(command.type), arguments),
                    "launch a kernel");
}

absl::Status CudaStream::Launch(const GeneratedKernel& kernel) {
  const DeviceCode& code = kernel.code;
  cudaLaunchAttribute attribute = {};
  if (code.sync == DeviceCode::Sync::kGrid) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else if (code.sync == DeviceCode::Sync::kCluster) {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {static_cast<unsigned>(code.blocks), 1, 1};
  } else if (code.has_loop == 0) {
    attribute = Overlap();
  }
  if (code.has_loop != 0 || code.sync != DeviceCode::Sync::kNone) follows_own_kernel_ = false;
  const cudaLaunchConfig_t config = {dim3(code.blocks), dim3(code.threads), 0,
                                     handle_,           &attribute,         1};
  std::vector<void*> arguments;
  for (const int64_t& word : kernel.parameters()) arguments.push_back(const_cast<int64_t*>(&word));
  return CudaStatus(cudaLaunchKernelExC(&config, code.handle, arguments.data()),
                    "launch generated code");
}

absl::Status CudaStream::Copy(const Transfer& transfer) {
  // A kernel reaches pinned memory sooner than a copy engine starts.
  constexpr int64_t kMostBytesForKernel = 1 << 16;
  if (transfer.bytes > kMostBytesForKernel) {
    follows_own_kernel_ = false;
    return CudaStatus(
        cudaMemcpyAsync(transfer.to, transfer.from, transfer.bytes,
                        transfer.is_to_host != 0 ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice,
                        handle_),
        "copy between the host and the GPU");
  }
  absl::Status status;
  VisitUnit(AddressOf(transfer.from) | AddressOf(transfer.to) | transfer.bytes,
            [&]<typename Unit>() {
              const int64_t count = transfer.bytes / int64_t{sizeof(Unit)};
              const Move<Unit> move = {static_cast<const Unit*>(transfer.from),
                                       static_cast<Unit*>(transfer.to),
                                       {1, {count}, {{1}, {1}}}};
              status = Launch({Functors::kIndexOf<Move<Unit>>, {count}, &move});
            });
  return status;
}

}  // namespace runnel::gpu

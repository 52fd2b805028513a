#ifndef RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/stream.h"
#include "framework/memory/device_memory.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"
#include "kernels/gpu/functors/fault.h"
#include "kernels/gpu/functors/move.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/runtime/device_pool.h"
#include "kernels/gpu/runtime/dispatcher.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// Records commands, and hands them to a queue in batches.
class GpuStream final : public Stream {
 public:
  // What a functor may find wrong: a rejected operand, or else indices outside `bounds`.
  struct Check {
    const char* rejection = nullptr;
    Shape bounds = {};
  };

  GpuStream(std::unique_ptr<Queue> queue, std::shared_ptr<DeviceMemory> memory);
  ~GpuStream() override;

  Allocator& allocator() override { return pool_; }
  const std::shared_ptr<DeviceMemory>& memory() const override { return memory_; }
  size_t idle_bytes() const override { return pool_.idle_bytes(); }
  void FreeIdle() override;
  void BeginRun(const RunLimits& limits) override { dispatcher_.BeginRun(limits); }
  const int64_t* stop_flag() override { return dispatcher_.stop_flag(); }
  void Hold(const Tensor& tensor) override { held_.push_back(tensor); }
  absl::Status CopyToDevice(const void* from, void* to, size_t bytes) override;
  absl::Status CopyToHost(std::span<const Piece> pieces) override;
  void CopyOnDevice(std::span<const Piece> pieces) override;
  void Launch(const DeviceCode& code, std::span<const int64_t> parameters) override;
  absl::Status Multiply(const MatMul& matmul) override;
  absl::Status RunIf(const Condition& condition,
                     absl::FunctionRef<absl::Status()> queue_work) override;
  absl::Status Wait() override;
  absl::Status WaitForChecks() override;
  void Recover() override;
  absl::Status EndRun() override;

  absl::StatusOr<Tensor> Allocate(DataType dtype, const Shape& shape) {
    return Tensor::Allocate(dtype, shape, pool_);
  }

  template <typename Functor>
  void Launch(int64_t threads, const Functor& functor) {
    static_assert(!kNeedsTeam<Functor>);
    Launch(Grid{threads}, functor);
  }
  template <typename Functor>
  void Launch(const Grid& grid, const Functor& functor) {
    if (grid.items > 0) Record(functor, grid);
  }
  template <typename Arguments>
  void Record(const Arguments& arguments, const Grid& grid = {}) {
    commands_.Add(arguments, grid);
    FlushIfFull();
  }
  // Has the library do it. `dtype` is that of the operands.
  absl::Status Multiply(DataType dtype, const Gemm& gemm);
  void CopySlabs(std::span<const Slab> slabs);

  // Names the node in the messages of the checks that follow. The text must outlive the run.
  void set_node(const std::string* description) { node_ = description; }
  // Returns where the launches up to the next call, wait or copy report a bad element.
  absl::StatusOr<Fault> AddCheck(const Check& check);

  // The first failure that has been seen in this run.
  const absl::Status& status() const { return status_; }
  Queue& queue() { return *queue_; }

 private:
  struct Site {
    const std::string* node;
    Check check;
  };

  // What the stream keeps in device memory for its checks and its Guards.
  struct DeviceState {
    FaultRecord faults;
    int64_t guard_outcome;
  };

  // The start of the staging memory.
  struct StagingHeader {
    FaultRecord faults;
    int64_t dispatcher_words[2];
  };

  static constexpr int kFirstBatchSize = 32;
  static constexpr size_t kStagingAlignment = 256;
  static_assert(sizeof(StagingHeader) <= kStagingAlignment);

  void FlushIfFull() {
    if (commands_.size() >= batch_size_ && open_guards_ == 0) Flush();
  }
  void Flush();
  // Returns once the device has done all that is queued. Unlike Wait, it leaves checks pending.
  void Drain();
  // A piece of pinned memory that is free until the next wait. It may be shorter than `bytes`.
  absl::StatusOr<std::span<char>> Stage(size_t bytes);
  absl::StatusOr<DeviceState*> PrepareDeviceState();
  absl::Status DescribeFault(const FaultRecord& record) const;

  const std::unique_ptr<Queue> queue_;
  const std::shared_ptr<DeviceMemory> memory_;
  StagingHeader& header_;
  Dispatcher dispatcher_;
  DeviceMemory::Counted counted_;
  DevicePool pool_;
  CommandList commands_;
  int batch_size_ = kFirstBatchSize;
  int open_guards_ = 0;
  bool is_busy_ = false;
  absl::Status status_;
  std::vector<Tensor> held_;
  size_t staged_ = kStagingAlignment;

  Tensor device_state_;
  bool faults_are_clear_ = false;
  std::vector<Site> sites_;
  const std::string* node_ = nullptr;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_

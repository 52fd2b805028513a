#ifndef RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/shape.h"
#include "framework/stream.h"
#include "framework/tensor.h"
#include "kernels/gpu/programs/fault.h"
#include "kernels/gpu/programs/move.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/runtime/device_pool.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// Records commands, and hands them to a queue in batches.
class GpuStream final : public Stream {
 public:
  // What a program may find wrong: a rejected operand, or else indices outside `bounds`.
  struct Check {
    const char* rejection = nullptr;
    Shape bounds = {};
  };

  GpuStream(std::unique_ptr<Queue> queue, Allocator& lasting_memory);
  ~GpuStream() override;

  Allocator& allocator() override { return pool_; }
  Allocator& lasting_allocator() override { return lasting_memory_; }
  void Hold(const Tensor& tensor) override { held_.push_back(tensor); }
  absl::Status CopyToDevice(const void* from, void* to, size_t bytes) override;
  absl::Status CopyToHost(const void* from, void* to, size_t bytes) override;
  void CopyOnDevice(std::span<const Piece> pieces) override;
  void LaunchTogether(const DeviceCode& code, int blocks, int threads,
                      std::span<const int64_t> parameters) override;
  absl::Status Wait() override;
  absl::Status WaitForChecks() override;
  absl::Status EndRun() override;

  absl::StatusOr<Tensor> Allocate(DataType dtype, const Shape& shape) {
    return Tensor::Allocate(dtype, shape, pool_);
  }

  template <typename Program>
  void Launch(int64_t threads, const Program& program) {
    static_assert(!kNeedsTeam<Program>);
    Launch(Grid{threads}, program);
  }
  template <typename Program>
  void Launch(const Grid& grid, const Program& program) {
    if (grid.items > 0) Record(program, grid);
  }
  template <typename Arguments>
  void Record(const Arguments& arguments, const Grid& grid = {}) {
    commands_.Add(arguments, grid);
    if (commands_.size() >= batch_size_) Flush();
  }
  void CopySlabs(std::span<const Slab> slabs);

  // Names the node in the messages of the checks that follow. The text must outlive the run.
  void set_node(const std::string* description) { node_ = description; }
  // For the launches up to the next call, wait or copy.
  absl::StatusOr<Fault> AddCheck(const Check& check);

  // The first failure that has been seen in this run.
  const absl::Status& status() const { return status_; }
  Queue& queue() { return *queue_; }

 private:
  struct Site {
    const std::string* node;
    Check check;
  };

  static constexpr int kFirstBatchSize = 32;

  void Flush();
  // A piece of pinned memory that is free until the next wait. It may be shorter than `bytes`.
  absl::StatusOr<std::span<char>> Stage(size_t bytes);
  absl::Status DescribeFault(int64_t code) const;

  const std::unique_ptr<Queue> queue_;
  Allocator& lasting_memory_;
  DevicePool pool_;
  CommandList commands_;
  int batch_size_ = kFirstBatchSize;
  bool is_busy_ = false;
  absl::Status status_;
  std::vector<Tensor> held_;

  char* staging_ = nullptr;  // Its first bytes are the host's copy of the fault record.
  size_t staged_ = 0;

  Tensor fault_record_;
  bool fault_record_is_clear_ = false;
  std::vector<Site> sites_;
  const std::string* node_ = nullptr;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_GPU_STREAM_H_

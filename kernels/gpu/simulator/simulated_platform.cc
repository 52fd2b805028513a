#include "kernels/gpu/simulator/simulated_platform.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <future>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/simulator/host_execution.h"

namespace runnel::gpu {

class SimulatedPlatform::SimulatedQueue final : public Queue {
 public:
  explicit SimulatedQueue(SimulatedPlatform& platform)
      : platform_(platform), counters_(platform.counters_) {}

  Allocator& device_memory() override { return platform_.memory_; }
  char* staging() override { return staging_.get(); }
  bool Takes(const LibraryConvolution& /*convolution*/) override { return false; }

  absl::Status Issue(const CommandList& commands, int begin, int end) override {
    if (commands.Find(IsGuard, begin, end) < end) return Internal("a Guard cannot be issued");
    ++counters_.issues;
    return Push({std::make_shared<CommandList>(commands), begin, end});
  }

  absl::StatusOr<Recording> Record(const CommandList& commands) override {
    if (platform_.failing_recordings_ == 0) return std::make_shared<CommandList>(commands);
    --platform_.failing_recordings_;
    return Internal("the simulated recording failed");
  }

  absl::Status Replay(const Recording& recording) override {
    const auto commands = std::static_pointer_cast<const CommandList>(recording);
    ++counters_.replays;
    return Push({commands, 0, commands->size()});
  }

  absl::Status Wait(absl::FunctionRef<void()> poll) override {
    ++counters_.waits;
    const auto may_loop = [](const Batch& batch) {
      return batch.commands->Find(MayLoop, batch.begin, batch.end) < batch.end;
    };
    if (std::ranges::none_of(pending_, may_loop)) return Drain();
    // As on a GPU, a loop runs beside the host, which is free to stop it.
    std::future<absl::Status> done = std::async(std::launch::async, [this] { return Drain(); });
    while (done.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) poll();
    return done.get();
  }

 private:
  struct Batch {
    std::shared_ptr<const CommandList> commands;
    int begin, end;
  };

  absl::Status Push(Batch batch) {
    // A driver's queue is finite too.
    constexpr size_t kMaxPending = 256;
    const absl::Status status = pending_.size() < kMaxPending ? absl::OkStatus() : Drain();
    pending_.push_back(std::move(batch));
    return status;
  }

  absl::Status Drain() {
    absl::Status status;
    platform_.memory_.Access([&] {
      for (const auto& [commands, begin, end] : std::exchange(pending_, {})) {
        if (status.ok()) status = Execute(*commands, begin, end);
      }
    });
    return status;
  }

  absl::Status Execute(const CommandList& commands, int begin, int end) {
    for (int i = begin; i < end; ++i) {
      if (!IsGuard(commands[i])) {
        RETURN_IF_ERROR(Execute(commands[i]));
        continue;
      }
      const auto& guard = commands[i].As<Guard>();
      const int first = i + 1;
      i += static_cast<int>(guard.length);
      for (bool may_run = true; may_run && guard.test(); may_run = guard.repeats != 0)
        RETURN_IF_ERROR(Execute(commands, first, i + 1));
    }
    return absl::OkStatus();
  }

  absl::Status Execute(const Command& command) {
    if (!command.Is<Transfer>()) {
      ++counters_.launches;
      if (command.Is<GeneratedKernel>()) ++counters_.generated_launches;
      if (command.Is<LibraryGemm>() &&
          ElementSize(static_cast<DataType>(command.As<LibraryGemm>().operand_dtype)) == 2)
        ++counters_.narrow_matmuls;
      ExecuteOnHost(command);
      return absl::OkStatus();
    }
    const auto& [from, to, bytes, is_to_host] = command.As<Transfer>();
    const GuardedMemory& memory = platform_.memory_;
    if (memory.Contains(from) != (is_to_host != 0) || memory.Contains(to) == (is_to_host != 0))
      return Internal("a copy has the wrong direction");
    if (is_to_host == 0) {
      ++counters_.to_device;
      counters_.bytes_to_device += bytes;
    } else if (++counters_.to_host == platform_.failing_copy_) {
      return absl::InternalError("the simulated copy failed");
    }
    std::memcpy(to, from, bytes);
    return absl::OkStatus();
  }

  SimulatedPlatform& platform_;
  Counters& counters_;
  const std::unique_ptr<char[]> staging_ = std::make_unique_for_overwrite<char[]>(kStagingBytes);
  std::vector<Batch> pending_;
};

absl::StatusOr<std::unique_ptr<Queue>> SimulatedPlatform::OpenQueue() {
  return std::make_unique<SimulatedQueue>(*this);
}

}  // namespace runnel::gpu

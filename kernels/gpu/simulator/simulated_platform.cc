#include "kernels/gpu/simulator/simulated_platform.h"

#include <cstring>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "framework/errors.h"
#include "kernels/gpu/runtime/commands.h"
#include "kernels/gpu/simulator/host_execution.h"

namespace runnel::gpu {

class SimulatedPlatform::SimulatedQueue final : public Queue {
 public:
  explicit SimulatedQueue(SimulatedPlatform& platform)
      : platform_(platform), counters_(platform.counters_) {}

  Allocator& device_memory() override { return platform_.memory_; }
  Allocator& pinned_memory() override { return HostAllocator(); }
  bool TakesGemm() const override { return false; }
  bool Takes(const LibraryConvolution& /*convolution*/) override { return false; }

  absl::Status Submit(const CommandList& commands) override {
    // A driver's queue is finite too.
    constexpr size_t kMaxPending = 256;
    const std::string_view bytes(reinterpret_cast<const char*>(commands.words().data()),
                                 commands.words().size() * sizeof(int64_t));
    ++counters_.batches;
    counters_.repeated_batches += seen_.insert(std::hash<std::string_view>()(bytes)).second ? 0 : 1;
    pending_.push_back(commands);
    return pending_.size() < kMaxPending ? absl::OkStatus() : Drain();
  }

  absl::Status Wait() override {
    ++counters_.waits;
    return Drain();
  }

 private:
  absl::Status Drain() {
    absl::Status status;
    platform_.memory_.Access([&] {
      for (const CommandList& commands : std::exchange(pending_, {})) {
        for (int i = 0; i < commands.size() && status.ok(); ++i) status = Execute(commands[i]);
      }
    });
    return status;
  }

  absl::Status Execute(const Command& command) {
    if (!command.Is<Transfer>()) {
      ++counters_.launches;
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
      return absl::UnavailableError("the simulated copy failed");
    }
    std::memcpy(to, from, bytes);
    return absl::OkStatus();
  }

  SimulatedPlatform& platform_;
  Counters& counters_;
  std::vector<CommandList> pending_;
  std::unordered_set<size_t> seen_;
};

absl::StatusOr<std::unique_ptr<Queue>> SimulatedPlatform::OpenQueue() {
  return std::make_unique<SimulatedQueue>(*this);
}

}  // namespace runnel::gpu

#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_DEVICE_CHOICE_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_DEVICE_CHOICE_H_

#include <chrono>
#include <optional>

namespace runnel {

// Chooses between the CPU and the GPU for one plan's calls of about one size. They start on the
// CPU. Now and then one is rehearsed on the GPU, with the same inputs, and the calls move there
// once several in a row have been clearly faster.
class DeviceChoice {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // A shorter call cannot gain much, since a GPU needs a good part of this for the round trip
  // alone.
  static constexpr Duration kShortestMovableCall = std::chrono::microseconds(80);

  bool prefers_gpu() const { return wins_ == kWinsNeeded; }
  // Whether the calls are on the GPU, or have won there so far.
  bool is_promising() const { return wins_ > 0; }

  // Returns whether this call should be rehearsed.
  bool RecordCpuCall(Duration time);
  // `gpu_time` is missing if the call has failed on the GPU. `cost` is the time of the whole
  // rehearsal.
  void RecordRehearsal(Duration cpu_time, std::optional<Duration> gpu_time, Duration cost);
  // The calls move back if they keep being slow, as when another process has taken the GPU.
  void RecordGpuCall(Duration time);
  void MoveBack();

 private:
  // By the last of these wins the CPU's plan has had time to be compiled, so the contest is fair.
  static constexpr int kWinsNeeded = 3;
  static constexpr Duration kFirstWait = std::chrono::milliseconds(100);

  // Both waits are measured in the time of calls on the CPU.
  Duration until_rehearsal_ = kFirstWait, last_wait_ = kFirstWait;
  // The cost sums the rehearsals since the GPU last lost.
  Duration cost_{};
  // A call on the GPU that takes longer than this counts as slow.
  Duration too_slow_{};
  int wins_ = 0, slow_calls_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_DEVICE_CHOICE_H_

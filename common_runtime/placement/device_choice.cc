#include "common_runtime/placement/device_choice.h"

#include <algorithm>

namespace runnel {

bool DeviceChoice::RecordCpuCall(Duration time) {
  if (time < kShortestMovableCall || prefers_gpu()) return false;
  until_rehearsal_ -= std::min(time, until_rehearsal_);
  return until_rehearsal_ == Duration();
}

void DeviceChoice::RecordRehearsal(Duration cpu_time, std::optional<Duration> gpu_time,
                                   Duration cost) {
  // A lead within the noise of one call is not worth holding a GPU for.
  constexpr double kLeastGain = 1.1;
  // Rehearsals are spaced out, because a few calls in a row are slow while the compiler times its
  // code against the executor.
  constexpr int kCallsBetweenRehearsals = 16;
  cost_ += cost;
  if (!gpu_time.has_value() || *gpu_time * kLeastGain > cpu_time) return MoveBack();
  ++wins_;
  too_slow_ = std::max(cpu_time, 2 * *gpu_time);
  until_rehearsal_ =
      std::min<Duration>(kCallsBetweenRehearsals * cpu_time, std::chrono::seconds(1));
}

void DeviceChoice::RecordGpuCall(Duration time) {
  // The limit leaves room for the dozen slow calls with which a new workspace starts.
  constexpr int kMostSlowCalls = 32;
  slow_calls_ = time > too_slow_ ? slow_calls_ + 1 : 0;
  if (prefers_gpu() && slow_calls_ >= kMostSlowCalls) MoveBack();
}

void DeviceChoice::MoveBack() {
  // The wait grows after each loss, so that rehearsals that gain nothing take a small and falling
  // share of the time.
  constexpr int kPatience = 32;
  until_rehearsal_ = last_wait_ =
      std::min<Duration>(std::max(4 * last_wait_, kPatience * cost_), std::chrono::days(1));
  cost_ = {};
  wins_ = slow_calls_ = 0;
}

}  // namespace runnel

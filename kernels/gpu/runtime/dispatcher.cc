#include "kernels/gpu/runtime/dispatcher.h"

#include <atomic>
#include <utility>

#include "framework/base/errors.h"
#include "framework/base/log.h"

namespace runnel::gpu {

absl::Status Dispatcher::Submit(const CommandList& commands, int64_t* outcome) {
  constexpr int kLeastRecordedSize = 3;
  // A driver that keeps failing lacks something, and each further attempt would only cost time.
  constexpr int kMostFailures = 8;
  RETURN_IF_ERROR(WaitForLoops());
  const int size = commands.size();
  Recording once;
  Recording* recording = size < kLeastRecordedSize ? nullptr : recordings_.Find(commands.words());
  if (recording == nullptr && commands.Find(IsGuard, 0, size) < size) recording = &once;
  if (recording != nullptr && *recording == nullptr && failures_in_a_row_ < kMostFailures) {
    absl::StatusOr<Recording> made = queue_.Record(commands);
    failures_in_a_row_ = made.ok() ? 0 : failures_in_a_row_ + 1;
    if (made.ok()) {
      *recording = *std::move(made);
    } else {
      Log([&] { return "the GPU's work is issued step by step: " + made.status().ToString(); });
    }
  }
  if (recording == nullptr || *recording == nullptr) return Issue(commands, 0, size, outcome);
  may_be_looping_ = commands.Find(MayLoop, 0, size) < size;
  return queue_.Replay(*recording);
}

// The driver may block behind a loop, to load a kernel or because its queue is full, and nothing
// would then be left to stop that loop.
absl::Status Dispatcher::WaitForLoops() { return may_be_looping_ ? Wait() : absl::OkStatus(); }

absl::Status Dispatcher::Issue(const CommandList& commands, int begin, int end, int64_t* outcome) {
  while (begin < end) {
    RETURN_IF_ERROR(WaitForLoops());
    if (!IsGuard(commands[begin])) {
      int next = commands.Find(MayLoop, begin, end);
      may_be_looping_ = next < end && !IsGuard(commands[next]);
      if (may_be_looping_) ++next;
      RETURN_IF_ERROR(queue_.Issue(commands, std::exchange(begin, next), next));
      continue;
    }
    const int at = begin;
    const auto& guard = commands[at].As<Guard>();
    begin = at + 1 + static_cast<int>(guard.length);
    for (bool may_run = true; may_run; may_run = guard.repeats != 0) {
      ASSIGN_OR_RETURN(const bool holds, Holds(guard.test, outcome));
      if (!holds) break;
      RETURN_IF_ERROR(Issue(commands, at + 1, begin, outcome));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Dispatcher::Holds(const GuardTest& test, int64_t* outcome) {
  RETURN_IF_ERROR(WaitForLoops());
  if (limits_ != nullptr) RETURN_IF_ERROR(limits_->Check());
  CommandList fetch;
  fetch.Add(StoreGuardTest{test, outcome}, {1});
  fetch.Add(Transfer{outcome, &words_[kOutcome], sizeof(int64_t), 1});
  RETURN_IF_ERROR(queue_.Issue(fetch, 0, fetch.size()));
  RETURN_IF_ERROR(Wait());
  return words_[kOutcome] != 0;
}

absl::Status Dispatcher::Wait() {
  const std::atomic_ref stop_flag(words_[kStopFlag]);
  absl::Status stop;
  const absl::Status status = queue_.Wait([&] {
    if (limits_ == nullptr || !stop.ok()) return;
    stop = limits_->Check();
    if (!stop.ok()) stop_flag.store(1);
  });
  may_be_looping_ = false;
  stop_flag.store(0, std::memory_order_relaxed);
  return status.ok() ? stop : status;
}

void Dispatcher::EndRun() {
  limits_ = nullptr;
  recordings_.EndRun();
}

}  // namespace runnel::gpu

#include "common_runtime/tracing/trace.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <new>
#include <tuple>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/tracing/span.h"

namespace runnel::tracing {
namespace {

// What a span or a label takes besides its texts, and what a thread takes before its first span.
constexpr int64_t kEntryBytes = 128, kThreadBytes = 4096;

// The bytes that a trace may still take. Once a request fails all later ones do, so the spans
// around a kept span are kept too.
class Allowance {
 public:
  void Reset(int64_t bytes) { left_ = bytes; }
  bool Take(int64_t bytes) {
    return left_.load(std::memory_order_relaxed) >= 0 &&
           left_.fetch_sub(bytes, std::memory_order_relaxed) >= bytes;
  }

 private:
  std::atomic<int64_t> left_ = 0;
};

Allowance for_runs, for_the_rest;
std::atomic<uint64_t> latest_trace = 0;  // Traces are numbered from 1.
std::atomic<bool> waits_for_gpu = false;

}  // namespace

// One thread's part of a trace. Only Stop competes for its lock. A lane is never freed, and serves
// another thread in a later trace, so a span that outlasts its trace finds another number there.
class internal::Lane {
 public:
  void Open(uint64_t trace) {
    char name[16] = {};
    pthread_getname_np(pthread_self(), name, sizeof(name));
    const absl::MutexLock lock(mutex_);
    trace_ = trace;
    thread_.id = syscall(SYS_gettid);
    thread_.name = name;
  }

  // Returns whether End must follow.
  bool Begin(uint64_t trace, Kind kind, std::string_view name, std::string_view detail) {
    const absl::MutexLock lock(mutex_);
    if (trace != trace_) return false;
    const int64_t bytes = kEntryBytes + std::ssize(name) + std::ssize(detail);
    Label* const label = LabelFor({kind, name, detail}, bytes);
    const bool is_kept =
        label != nullptr && (kind < Kind::kRun ? for_the_rest : for_runs).Take(bytes);
    if (!is_kept) ++dropped_;
    if (label == nullptr) return false;
    Event* const event = is_kept ? &thread_.events.emplace_back(Event{label, {}, {}}) : nullptr;
    const Clock::time_point now = Clock::now();
    if (is_kept) event->start = event->end = now;
    open_.push_back({label, event, now});
    return true;
  }

  void End(uint64_t trace, int64_t iterations) {
    const Clock::time_point now = Clock::now();
    const absl::MutexLock lock(mutex_);
    if (trace == trace_) EndInnermost(now, iterations);
  }

  void Close(Trace& whole) {
    const absl::MutexLock lock(mutex_);
    trace_ = 0;
    const Clock::time_point now = Clock::now();
    while (!open_.empty()) EndInnermost(now, -1);
    labels_ = {};
    whole.dropped_spans += std::exchange(dropped_, 0);
    whole.threads.push_back(std::exchange(thread_, {}));
  }

 private:
  using Key = std::tuple<Kind, std::string_view, std::string_view>;

  struct OpenSpan {
    Label* label;
    // The event is null if the span is dropped.
    Event* event;
    Clock::time_point start;
    Clock::duration time_inside = {};
  };

  // Finds or makes a label. Returns null if there is no room for a new one.
  Label* LabelFor(const Key& key, int64_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (const auto found = labels_.find(key); found != labels_.end()) return found->second;
    if (!for_the_rest.Take(bytes)) return nullptr;
    const auto& [kind, name, detail] = key;
    Label& label = thread_.labels.emplace_back(Label{kind, std::string(name), std::string(detail)});
    return labels_[{kind, label.name, label.detail}] = &label;
  }

  void EndInnermost(Clock::time_point now, int64_t iterations)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const OpenSpan span = open_.back();
    open_.pop_back();
    if (span.event != nullptr) *span.event = {span.label, span.start, now, iterations};
    const Clock::duration own_time = span.label->kind == Kind::kIteration
                                         ? Clock::duration()
                                         : now - span.start - span.time_inside;
    ++span.label->count;
    span.label->own_time += own_time;
    if (!open_.empty()) open_.back().time_inside += span.time_inside + own_time;
  }

  absl::Mutex mutex_;
  uint64_t trace_ ABSL_GUARDED_BY(mutex_) = 0;
  ThreadTrace thread_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<Key, Label*> labels_ ABSL_GUARDED_BY(mutex_);
  std::vector<OpenSpan> open_ ABSL_GUARDED_BY(mutex_);
  int64_t dropped_ ABSL_GUARDED_BY(mutex_) = 0;
};

namespace {

using internal::Lane;

class Recorder {
 public:
  // The recorder is never destroyed, since threads may still run while the process exits. The child
  // of a fork makes another, because threads that it lacks may hold the locks of this one.
  static Recorder& Get() {
    static Recorder* recorder = [] {
      pthread_atfork(nullptr, nullptr, [] {
        internal::recorded_kinds = 0;
        waits_for_gpu = false;
        recorder = new Recorder;
      });
      return new Recorder;
    }();
    return *recorder;
  }

  absl::Status Start(const Options& options) {
    const absl::MutexLock lock(mutex_);
    if (internal::recorded_kinds != 0)
      return absl::FailedPreconditionError(
          "a trace is already being recorded; stop that one first");
    for_runs.Reset(options.max_bytes);
    for_the_rest.Reset(options.max_bytes / 4);
    start_ = Clock::now();
    waits_for_gpu = options.waits_for_gpu;
    ++latest_trace;
    internal::recorded_kinds = options.covers_runs ? ~0U : (1U << static_cast<int>(Kind::kRun)) - 1;
    return absl::OkStatus();
  }

  absl::StatusOr<Trace> Stop() {
    const absl::MutexLock lock(mutex_);
    if (internal::recorded_kinds.exchange(0) == 0)
      return absl::FailedPreconditionError("no trace is being recorded; start one first");
    waits_for_gpu = false;
    Trace trace = {start_, {}};
    for (size_t i = 0, count = std::exchange(lanes_in_use_, 0); i < count; ++i)
      lanes_[i].Close(trace);
    return trace;
  }

  // Returns null if that trace has ended, or has no room for another thread.
  Lane* OpenLane(uint64_t trace) {
    const absl::MutexLock lock(mutex_);
    if (internal::recorded_kinds == 0 || trace != latest_trace || !for_the_rest.Take(kThreadBytes))
      return nullptr;
    if (lanes_in_use_ == lanes_.size()) lanes_.emplace_back();
    Lane& lane = lanes_[lanes_in_use_++];
    lane.Open(trace);
    return &lane;
  }

 private:
  absl::Mutex mutex_;
  Clock::time_point start_ ABSL_GUARDED_BY(mutex_);
  std::deque<Lane> lanes_ ABSL_GUARDED_BY(mutex_);
  size_t lanes_in_use_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace

bool WaitsForGpu() { return waits_for_gpu.load(std::memory_order_relaxed); }

void Span::Begin(Kind kind, std::string_view name, std::string_view detail) noexcept {
  thread_local struct {
    uint64_t trace;
    Lane* lane;
  } own = {};
  trace_ = latest_trace;
  iterations_ = -1;
  try {
    if (own.trace != trace_) own = {trace_, Recorder::Get().OpenLane(trace_)};
    if (own.lane != nullptr && own.lane->Begin(trace_, kind, name, detail)) lane_ = own.lane;
  } catch (const std::bad_alloc&) {
    // A run must not fail for the sake of its trace.
  }
}

void Span::End() noexcept { lane_->End(trace_, iterations_); }

absl::Status Start(const Options& options) { return Recorder::Get().Start(options); }

absl::StatusOr<Trace> Stop() { return Recorder::Get().Stop(); }

}  // namespace runnel::tracing

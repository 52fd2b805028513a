#ifndef RUNNEL_COMMON_RUNTIME_TRACING_SPAN_H_
#define RUNNEL_COMMON_RUNTIME_TRACING_SPAN_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

// Marks work for the process's trace, which trace.h starts and stops. While no trace is being
// recorded, a span costs one load and a branch.
namespace runnel::tracing {

enum class Kind : uint8_t {
  kLoad,
  kPlan,
  kCompile,
  // The remaining kinds happen during runs. The detail of a step or a library call is its op.
  kRun,
  // One step of the executor.
  kStep,
  kCode,  // A call of a compiled region.
  // A loop in compiled code.
  kLoop,
  // A call from compiled code to one of the executor's kernels.
  kLibraryCall,
  kIteration,  // A loop's condition or body, compiled or not.
};

namespace internal {

class Lane;

// This mask has a bit for each kind that is being recorded.
inline std::atomic<uint32_t> recorded_kinds = 0;

}  // namespace internal

inline bool IsRecorded(Kind kind) {
  return (internal::recorded_kinds.load(std::memory_order_relaxed) >> static_cast<int>(kind) & 1) !=
         0;
}

// Whether a step's span must include the work that the step has queued on a GPU.
bool WaitsForGpu();

// Records the time from its construction to its destruction, on one thread. The trace copies the
// name and the detail.
class Span {
 public:
  Span(Kind kind, std::string_view name, std::string_view detail = {}) {
    if (IsRecorded(kind)) [[unlikely]]
      Begin(kind, name, detail);
  }
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span() {
    if (lane_ != nullptr) [[unlikely]]
      End();
  }

  void set_iterations(int64_t iterations) { iterations_ = iterations; }

 private:
  void Begin(Kind kind, std::string_view name, std::string_view detail) noexcept;
  void End() noexcept;

  internal::Lane* lane_ = nullptr;
  // Begin sets the remaining members, so that a span that is not recorded need not.
  uint64_t trace_;
  int64_t iterations_;
};

}  // namespace runnel::tracing

#endif  // RUNNEL_COMMON_RUNTIME_TRACING_SPAN_H_

#ifndef RUNNEL_COMMON_RUNTIME_PROFILE_H_
#define RUNNEL_COMMON_RUNTIME_PROFILE_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/executor/tracer.h"

namespace runnel {

// Records where the time of some runs goes. One run at a time may use it.
class Profile final : public Tracer {
 public:
  // Later spans still count towards the totals, but are not kept.
  static constexpr size_t kMaxSpans = 1 << 19;

  struct Span {
    const Node* node;      // For a step; otherwise null.
    const Region* region;  // For a call; otherwise null.
    int step;              // The step's place in its plan.
    int depth;
    double start_us = 0, duration_us = 0;
  };
  struct Total {
    const Node* node = nullptr;
    int64_t count = 0;
    double own_us = 0;  // Without the steps of the functions that the node calls.
  };

  void BeginStep(const Node& node, int index) override;
  void BeginCall(const Region& region) override;
  void End() override;

  // In the order in which they ended.
  const std::vector<Span>& spans() const { return spans_; }
  // The slowest first.
  std::vector<Total> Totals() const;

 private:
  struct Open {
    Span span;
    double steps_inside_us;
  };

  double Now() const;

  const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::vector<Open> open_;
  std::vector<Span> spans_;
  absl::flat_hash_map<const Node*, Total> totals_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PROFILE_H_

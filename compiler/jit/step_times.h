#ifndef RUNNEL_COMPILER_JIT_STEP_TIMES_H_
#define RUNNEL_COMPILER_JIT_STEP_TIMES_H_

#include <chrono>
#include <span>
#include <vector>

#include "common_runtime/executor/plan.h"
#include "common_runtime/executor/tracer.h"

namespace runnel::jit {

// Times the steps of a plan on the executor. Where those that compiled code would hand back to the
// same kernels take nearly all the time, a compile is not worth its time and memory.
class StepTimes final : public Tracer {
 public:
  using Clock = std::chrono::steady_clock;

  // Whether the plan can be traced without changing how it runs, and at a negligible cost beside a
  // call that takes so long.
  static bool Suits(const Plan& plan, Clock::duration call);

  void BeginStep(const Node& node, int index) override;
  void BeginCall(const Region& /*region*/) override { ++depth_; }
  void End() override;

  // Whether `steps`, together with the plan's wide matmuls and fused calls, take nearly all of the
  // plan's time. The answer is false until a call has been traced.
  bool AreNearlyAll(std::span<const Step* const> steps, const Plan& plan) const;

 private:
  std::vector<Clock::duration> times_;  // Each step has its total over all the calls.
  // This counts the open spans. The plan's call is the first, and its step the second.
  int depth_ = 0;
  int running_ = 0;
  Clock::time_point start_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_STEP_TIMES_H_

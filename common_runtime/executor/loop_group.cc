#include "common_runtime/executor/loop_group.h"

#include <algorithm>
#include <chrono>

#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

absl::Status RunStep(StepFrame& step, RunContext& run) {
  const Node& node = *step.step().node;
  const tracing::Span span(tracing::Kind::kStep, node.name, node.op);
  const absl::Status status = step.Run(run);
  return status.ok() ? status : WithContext(status, node.Describe());
}

}  // namespace

absl::Status LoopGroup::RunSideBySide(std::span<StepFrame* const> steps, RunContext& run) {
  while (pools_.size() < steps.size()) pools_.push_back(std::make_unique<BufferPool>());
  std::vector<absl::Status> statuses(steps.size());
  run.workers->Run(std::ssize(steps), [&](int64_t index, int /*worker*/) {
    RunContext own = run;
    own.buffers = pools_[index].get();
    statuses[index] = RunStep(*steps[index], own);
    own.buffers->Trim();
  });
  for (const absl::Status& status : statuses) RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

absl::Status LoopGroup::Run(std::span<StepFrame* const> steps, RunContext& run) {
  // Each period starts with a few trials of either way, since shapes and load may have changed.
  constexpr int64_t kPeriod = 512, kTrials = 3;
  const int64_t turn = runs_++ % kPeriod;
  const bool side_by_side =
      turn < 2 * kTrials ? turn >= kTrials : side_by_side_seconds_ < in_turn_seconds_;
  const auto start = std::chrono::steady_clock::now();
  if (side_by_side) {
    RETURN_IF_ERROR(RunSideBySide(steps, run));
  } else {
    for (StepFrame* step : steps) RETURN_IF_ERROR(RunStep(*step, run));
  }
  if (turn < 2 * kTrials) {
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    double& best = side_by_side ? side_by_side_seconds_ : in_turn_seconds_;
    best = turn % kTrials == 0 ? seconds : std::min(best, seconds);
  }
  return absl::OkStatus();
}

}  // namespace runnel

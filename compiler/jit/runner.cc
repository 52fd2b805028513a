#include "compiler/jit/runner.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "common_runtime/executor/frame.h"
#include "compiler/jit/race.h"
#include "compiler/jit/variable_snapshot.h"
#include "framework/errors.h"

namespace runnel::jit {
namespace {

using Clock = std::chrono::steady_clock;

// `executor_time` is that of a recent call.
Race RaceFor(const Specialization& compiled, bool compiles_at_once, Clock::duration executor_time) {
  std::vector<Way> ways;
  if (compiled.device.has_value()) ways.push_back(Way::kDevice);
  if (compiled.native.has_value()) ways.push_back(Way::kNative);
  // Without a loop there may be little to gain, and a tuned kernel may beat what is generated. Code
  // copies a whole variable where the executor may update a few rows.
  const bool is_steady = !compiled.has_loop && compiled.lowered.signature.is_fixed();
  if (is_steady || !compiled.lowered.written.empty() || !compiled.native.has_value() ||
      ways.size() > 1)
    ways.push_back(Way::kExecutor);
  if (compiles_at_once) ways.resize(1);
  // Where calls may differ in their work, only a wide gap counts.
  return {ways, is_steady ? 1.03 : compiled.lowered.signature.is_fixed() ? 1.25 : 3, executor_time};
}

class Runner final : public FunctionRunner {
 public:
  Runner(Site& site, bool compiles_at_once, std::function<const Plan&()> split)
      : site_(site),
        compiles_at_once_(compiles_at_once),
        split_(std::move(split)),
        snapshot_(site.variables()) {}

  absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                    std::span<Tensor> results) override {
    call_ = {&run, arguments, use, results};
    Refresh();
    // A trace is of the graph's ops.
    if (run.tracer != nullptr) return Interpret();
    if (run.limits.any()) RETURN_IF_ERROR(run.limits.Check());
    const std::optional<std::span<const Tensor>> tensors = snapshot_.Take(run, arguments);
    if (!tensors.has_value())
      return is_required()
                 ? Unimplemented("RUNNEL_JIT=require, but two handles lead to one variable")
                 : Interpret();
    if (Entry* entry = Find(*tensors)) return Run(*entry, *tensors);
    return compiles_at_once_ ? CompileAndRun(*tensors)
           : refusal_.ok()   ? InterpretAndCount(*tensors)
                             : Interpret();
  }

 private:
  struct Entry {
    SpecializedCaller caller;
    Race race;
    int false_alarms = 0;
  };

  bool is_required() const { return site_.options().mode == Options::Mode::kRequire; }

  void Refresh() {
    if (std::exchange(version_, site_.version()) == version_) return;
    const Site::State state = site_.state();
    if (refusal_.ok() && !state.refusal.ok()) frame_.reset();
    refusal_ = state.refusal;
    std::erase_if(entries_, [&](const auto& entry) {
      return std::ranges::count(state.specializations, entry->caller.specialization()) == 0;
    });
    for (const auto& compiled : std::span(state.specializations).subspan(entries_.size())) {
      entries_.emplace_back(new Entry{SpecializedCaller(compiled),
                                      RaceFor(*compiled, compiles_at_once_, executor_time_)});
    }
  }

  Entry* Find(std::span<const Tensor> tensors) {
    const auto found = std::ranges::find_if(
        entries_, [&](const auto& entry) { return entry->caller.Covers(tensors); });
    return found == entries_.end() ? nullptr : found->get();
  }

  absl::Status Interpret() {
    snapshot_.Drop();
    if (frame_ == nullptr)
      frame_ = std::make_unique<Frame>(refusal_.ok() ? *site_.plan() : split_());
    return frame_->Call(*call_.run, call_.arguments, call_.use, call_.results);
  }

  absl::Status InterpretAndCount(std::span<const Tensor> tensors) {
    constexpr std::chrono::microseconds kWorthTelling{50};
    if (untold_ >= kWorthTelling) site_.AddTime(tensors, std::exchange(untold_, {}));
    // A frame's first call mostly packs weights.
    const bool is_first = frame_ == nullptr;
    const Clock::time_point start = Clock::now();
    absl::Status status = Interpret();
    if (status.ok() && !is_first) untold_ += executor_time_ = Clock::now() - start;
    return status;
  }

  absl::Status CompileAndRun(std::span<const Tensor> tensors) {
    const absl::Status foreseen = site_.CompileNow(tensors);
    Refresh();
    if (Entry* entry = Find(tensors)) return Run(*entry, tensors);
    if (!is_required()) return Interpret();
    if (!foreseen.ok()) RETURN_IF_ERROR(Interpret());
    snapshot_.Drop();
    return Unimplemented("RUNNEL_JIT=require, but the executor would do arithmetic: %s",
                         (foreseen.ok() ? refusal_ : foreseen).message());
  }

  absl::Status Run(Entry& entry, std::span<const Tensor> tensors) {
    constexpr int kMostFalseAlarms = 8;
    if (entry.false_alarms >= kMostFalseAlarms && !compiles_at_once_) return Interpret();
    // Nothing can stop a kernel on a GPU.
    if (entry.race.next() == Way::kDevice && call_.run->limits.any())
      return entry.caller.specialization()->native.has_value() ? Run(Way::kNative, entry, tensors)
                                                               : Interpret();
    if (entry.race.is_over()) return Run(entry.race.next(), entry, tensors);
    const Clock::time_point start = Clock::now();
    absl::Status status = Run(entry.race.next(), entry, tensors);
    if (status.ok()) entry.race.Record(Clock::now() - start);
    return status;
  }

  // Native code changes nothing until it has finished. If it fails, the executor repeats the call,
  // and so gives its own status and leaves the variables its own way.
  absl::Status Run(Way way, Entry& entry, std::span<const Tensor> tensors) {
    if (way == Way::kExecutor) return Interpret();
    const absl::Status native = entry.caller.Call(way, *call_.run, tensors, outputs_);
    const std::vector<size_t>& written = entry.caller.specialization()->lowered.written;
    if (!native.ok() || !snapshot_.Commit(written, std::span(outputs_).last(written.size()))) {
      outputs_.clear();
      absl::Status status = Interpret();
      entry.false_alarms += status.ok() ? 1 : 0;
      return status;
    }
    entry.false_alarms = 0;
    snapshot_.Drop();
    if (call_.use == Arguments::kConsume) {
      for (Tensor& argument : call_.arguments) call_.run->buffers->Release(argument);
    }
    for (size_t i = 0; i < call_.results.size(); ++i) call_.results[i] = std::move(outputs_[i]);
    return absl::OkStatus();
  }

  Site& site_;
  const bool compiles_at_once_;
  const std::function<const Plan&()> split_;
  VariableSnapshot snapshot_;
  struct {
    RunContext* run;
    std::span<Tensor> arguments;
    Arguments use;
    std::span<Tensor> results;
  } call_ = {};
  int version_ = 0;
  absl::Status refusal_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::unique_ptr<Frame> frame_;
  std::vector<Tensor> outputs_;
  Clock::duration untold_{}, executor_time_{};
};

}  // namespace

std::unique_ptr<FunctionRunner> NewSiteRunner(Site& site, bool compiles_at_once,
                                              std::function<const Plan&()> split) {
  return std::make_unique<Runner>(site, compiles_at_once, std::move(split));
}

}  // namespace runnel::jit

#include "compiler/jit/runner.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "common_runtime/executor/frame.h"
#include "common_runtime/tracing/span.h"
#include "compiler/jit/paired_race.h"
#include "compiler/jit/race.h"
#include "compiler/jit/traffic.h"
#include "compiler/jit/variable_snapshot.h"
#include "framework/base/errors.h"

namespace runnel::jit {
namespace {

using Clock = std::chrono::steady_clock;

// Calls fall in one class if the products of their symbols are within a factor of about four.
int SizeClassOf(std::span<const int64_t> symbols) {
  int bits = 0;
  for (const int64_t symbol : symbols) bits += std::bit_width(static_cast<uint64_t>(symbol));
  return bits / 2;
}

absl::Status NotCompiled(std::string_view reason) {
  return Unimplemented("RUNNEL_JIT=require, but the executor would do arithmetic: %s", reason);
}

class Runner final : public FunctionRunner {
 public:
  Runner(Site& site, bool compiles_at_once, std::function<const Plan&()> split)
      : site_(site),
        compiles_at_once_(compiles_at_once),
        split_(std::move(split)),
        snapshot_(site.variables(), site.options().accelerator) {}

  absl::Status Call(RunContext& run, std::span<Tensor> arguments, Arguments use,
                    std::span<Tensor> results) override {
    call_ = {&run, arguments, use, results};
    Refresh();
    if (run.tracer != nullptr)
      return is_required() ? NotCompiled("RunMetadata times the executor's steps") : Interpret();
    for (;;) {
      if (run.limits.any()) RETURN_IF_ERROR(run.limits.Check());
      absl::Status status = Attempt();
      if (!std::exchange(must_repeat_, false)) return status;
    }
  }

 private:
  struct Entry {
    Entry(std::shared_ptr<const Specialization> compiled, Clock::duration executor_time)
        : caller(std::move(compiled)), race(executor_time) {
      if (caller.specialization()->is_restored) race.Concede();
    }

    SpecializedCaller caller;
    Race race;
    int false_alarms = 0;
    // The remaining members serve code whose calls differ in their work. Its short calls are timed
    // only now and then.
    std::map<int, PairedRace> paired_races;  // Each size class has its own race.
    Traffic traffic;
    int timing_interval = 1, untimed_calls = 0;
  };

  bool is_required() const { return site_.options().mode == Options::Mode::kRequire; }

  void Refresh() {
    if (std::exchange(version_, site_.version()) == version_) return;
    const Site::State state = site_.state();
    if (refusal_.ok() && !state.refusal.ok()) frame_.reset();
    refusal_ = state.refusal;
    std::vector<std::unique_ptr<Entry>> old = std::exchange(entries_, {});
    for (const auto& compiled : state.specializations) {
      const auto kept = std::ranges::find_if(old, [&](const auto& entry) {
        return entry != nullptr && entry->caller.specialization() == compiled;
      });
      entries_.push_back(kept != old.end() ? std::move(*kept)
                                           : std::make_unique<Entry>(compiled, executor_time_));
    }
  }

  absl::Status Attempt() {
    const std::optional<std::span<const Tensor>> tensors =
        snapshot_.Take(*call_.run, call_.arguments);
    if (!tensors.has_value()) return FallBack("two handles lead to one variable");
    if (Entry* entry = Find(*tensors)) return Run(*entry);
    return compiles_at_once_ ? CompileAndRun(*tensors)
           : refusal_.ok()   ? InterpretAndCount(*tensors)
                             : Interpret();
  }

  Entry* Find(std::span<const Tensor> tensors) {
    const auto found = std::ranges::find_if(
        entries_, [&](const auto& entry) { return entry->caller.Covers(tensors); });
    return found == entries_.end() ? nullptr : found->get();
  }

  void DropSnapshot() { snapshot_.Drop(*call_.run->buffers); }

  absl::Status Interpret() {
    DropSnapshot();
    if (frame_ == nullptr)
      frame_ = std::make_unique<Frame>(refusal_.ok() ? *site_.plan() : split_());
    return frame_->Call(*call_.run, call_.arguments, call_.use, call_.results);
  }

  // Handles a valid call that no compiled code can run.
  absl::Status FallBack(std::string_view reason) {
    if (!is_required()) return Interpret();
    DropSnapshot();
    return NotCompiled(reason);
  }

  // Repeats a call on the executor after the compiler or its code has failed, so that the status
  // and the variables are exactly the executor's.
  absl::Status Repeat(const absl::Status& failure) {
    RETURN_IF_ERROR(Interpret());
    return is_required() ? NotCompiled(failure.message()) : absl::OkStatus();
  }

  absl::Status InterpretAndCount(std::span<const Tensor> tensors) {
    constexpr std::chrono::microseconds kWorthTelling{50};
    if (untold_ >= kWorthTelling) site_.AddTime(tensors, std::exchange(untold_, {}), step_times_);
    // A frame's first call is not representative, because it mostly packs weights.
    const bool is_first = frame_ == nullptr;
    const Clock::time_point start = Clock::now();
    if (!is_first && StepTimes::Suits(*site_.plan(), last_time_)) call_.run->tracer = &step_times_;
    const absl::Status status = Interpret();
    call_.run->tracer = nullptr;
    last_time_ = Clock::now() - start;
    if (!status.ok() || is_first) return status;
    untold_ += executor_time_ = last_time_;
    site_.LendTime(executor_time_);
    return absl::OkStatus();
  }

  absl::Status CompileAndRun(std::span<const Tensor> tensors) {
    const absl::Status foreseen = site_.CompileNow(tensors);
    Refresh();
    if (Entry* entry = Find(tensors)) return Run(*entry);
    if (!foreseen.ok()) return Repeat(foreseen);
    return FallBack(refusal_.ok() ? "the region has as many versions of code as it may"
                                  : refusal_.message());
  }

  absl::Status Run(Entry& entry) {
    constexpr int kMostFalseAlarms = 8;
    if (compiles_at_once_) return Run(Way::kCompiled, entry);
    if (entry.false_alarms >= kMostFalseAlarms) return Interpret();
    if (!entry.caller.specialization()->is_steady()) return RunUnsteady(entry);
    if (entry.race.is_over()) return Run(entry.race.next(), entry);
    const Clock::time_point start = Clock::now();
    absl::Status status = Run(entry.race.next(), entry);
    if (status.ok()) entry.race.Record(Clock::now() - start);
    if (entry.race.is_over() && entry.race.next() == Way::kCompiled)
      site_.Remember(*entry.caller.specialization());
    return status;
  }

  absl::Status RunUnsteady(Entry& entry) {
    // Reading the clock would be a noticeable part of calls that are shorter than this.
    constexpr std::chrono::microseconds kWorthTiming{20};
    constexpr int kLongestInterval = 61;
    const std::span<const int64_t> symbols = entry.caller.symbols();
    PairedRace& race =
        entry.paired_races
            .try_emplace(SizeClassOf(symbols), entry.caller.specialization()->is_restored)
            .first->second;
    if (race.needs_pair()) return RunPair(entry, race);
    const Way way = race.prefers_compiled() ? Way::kCompiled : Way::kExecutor;
    if (++entry.untimed_calls < entry.timing_interval) return Run(way, entry);
    const Clock::time_point start = Clock::now();
    RETURN_IF_ERROR(Run(way, entry));
    const Clock::duration time = std::max(Clock::now() - start, Clock::duration(1)),
                          spent = time * entry.timing_interval;
    entry.untimed_calls = 0;
    entry.timing_interval =
        static_cast<int>(std::clamp<int64_t>(kWorthTiming / time, 1, kLongestInterval));
    race.Spend(spent);
    const std::shared_ptr<const Specialization>& compiled = entry.caller.specialization();
    if (!compiled->lowered.signature.is_fixed()) entry.traffic.Add(symbols, spent);
    if (entry.traffic.Spans(site_.tuning_period()))
      site_.Retune(compiled, std::exchange(entry.traffic, {}));
    site_.LendTime(spent);
    return absl::OkStatus();
  }

  // Compiled code changes nothing until it is committed, so the executor can run the same call
  // next.
  absl::Status RunPair(Entry& entry, PairedRace& race) {
    const Clock::time_point start = Clock::now();
    const absl::Status outcome = CallCode(entry);
    // A loop that another call has ended must give the results that it had by then.
    const bool may_have_waited = !entry.caller.specialization()->lowered.rereads.empty();
    if (!outcome.ok() || (may_have_waited && !snapshot_.IsCurrent()))
      return Conclude(entry, outcome);
    const Clock::time_point middle = Clock::now();
    for (Tensor& output : outputs_) call_.run->buffers->Release(output);
    RETURN_IF_ERROR(Interpret());
    race.RecordPair(middle - start, Clock::now() - middle);
    if (!race.needs_pair() && race.prefers_compiled())
      site_.Remember(*entry.caller.specialization());
    return absl::OkStatus();
  }

  absl::Status Run(Way way, Entry& entry) {
    return way == Way::kExecutor ? Interpret() : Conclude(entry, CallCode(entry));
  }

  absl::Status CallCode(Entry& entry) {
    const tracing::Span span(tracing::Kind::kCode, "compiled code",
                             site_.plan()->steps.back().node->name);
    return entry.caller.Call(*call_.run, snapshot_, outputs_);
  }

  // Makes the outputs of the code take effect, or has the call repeated if they cannot.
  absl::Status Conclude(Entry& entry, const absl::Status& outcome) {
    const std::vector<size_t>& written = entry.caller.specialization()->lowered.written;
    const absl::Status status =
        outcome.ok() ? snapshot_.Commit(written, std::span(outputs_).last(written.size()))
                     : outcome;
    if (!status.ok()) {
      outputs_.clear();
      if (outcome.ok() && absl::IsAborted(status) && is_required()) {
        DropSnapshot();
        must_repeat_ = true;
        return absl::OkStatus();
      }
      RETURN_IF_ERROR(Repeat(status));
      ++entry.false_alarms;
      return absl::OkStatus();
    }
    entry.false_alarms = 0;
    DropSnapshot();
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
  // This is set when another run's write has invalidated the last attempt.
  bool must_repeat_ = false;
  int version_ = 0;
  absl::Status refusal_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::unique_ptr<Frame> frame_;
  std::vector<Tensor> outputs_;
  Clock::duration untold_{}, executor_time_{};
  // This is the time of the last call on the executor, even if that was the first.
  Clock::duration last_time_{};
  StepTimes step_times_;
};

}  // namespace

std::unique_ptr<FunctionRunner> NewSiteRunner(Site& site, bool compiles_at_once,
                                              std::function<const Plan&()> split) {
  return std::make_unique<Runner>(site, compiles_at_once, std::move(split));
}

}  // namespace runnel::jit

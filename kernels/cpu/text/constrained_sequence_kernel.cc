// Chooses a state for each step of a sequence, as the last layer of a tagger does.

#include <algorithm>
#include <limits>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/text/family.h"

namespace runnel {
namespace {

constexpr int32_t kNoState = -1;

// The state with the highest score so far. Of equal ones, the last wins.
struct Best {
  void Offer(int32_t candidate, float candidate_score) {
    if (candidate_score >= score) *this = {candidate, candidate_score};
  }

  int32_t state = kNoState;
  float score = std::numeric_limits<float>::lowest();
};

// The rules for moving between states. State `states_` stands for both the start and the end.
class Chain {
 public:
  explicit Chain(const KernelContext& c)
      : allowed_(c.input(2).flat<bool>()),
        weights_(c.input(3).flat<float>()),
        states_(static_cast<int32_t>(c.input(0).shape().back())),
        adds_(c.attr("use_log_space").boolean()),
        has_ends_(c.attr("use_start_and_end_states").boolean()) {}

  // Both searches fill `path`, from a row of `scores` for each of its steps.
  void SearchGreedily(const float* scores, std::span<int32_t> path) const {
    int32_t previous = states_;
    for (size_t step = 0; step < path.size(); ++step, scores += states_) {
      Best best;
      for (int32_t state = 0; state < states_ && previous != kNoState; ++state) {
        float score = scores[state];
        if (Move(previous, state, score) && (step + 1 < path.size() || Move(state, states_, score)))
          best.Offer(state, score);
      }
      previous = path[step] = best.state;
    }
  }

  absl::Status SearchByViterbi(const float* scores, std::span<int32_t> path,
                               const RunLimits& limits) const {
    std::vector<int32_t> sources(path.size() * states_);
    std::vector<double> totals(states_), previous(states_);
    int32_t* source = sources.data();
    for (size_t step = 0; step < path.size(); ++step, scores += states_, source += states_) {
      RETURN_IF_ERROR(limits.Check());
      totals.swap(previous);
      for (int32_t state = 0; state < states_; ++state) {
        Best best;
        if (float score = scores[state]; step == 0 && Move(states_, state, score))
          best = {states_, score};
        for (int32_t from = 0; step > 0 && from < states_; ++from) {
          auto score = static_cast<float>(Combine<double>(scores[state], previous[from]));
          if (source[from - states_] != kNoState && Move(from, state, score))
            best.Offer(from, score);
        }
        source[state] = best.state;
        totals[state] = best.score;
      }
      // Products of probabilities would underflow.
      if (const double most = adds_ || states_ == 0 ? 0 : std::ranges::max(totals); most > 0) {
        for (double& total : totals) total /= most;
      }
    }
    Best last;
    for (int32_t state = 0; state < states_ && !path.empty(); ++state) {
      auto score = static_cast<float>(totals[state]);
      if (source[state - states_] != kNoState && Move(state, states_, score))
        last.Offer(state, score);
    }
    int32_t state = last.state;
    for (size_t step = path.size(); step-- > 0;) {
      path[step] = state;
      if (state != kNoState) state = sources[step * states_ + state];
    }
    return absl::OkStatus();
  }

 private:
  template <typename T>
  T Combine(T a, T b) const {
    return adds_ ? a + b : a * b;
  }

  // Returns whether the move is allowed, and applies its weight to `score`.
  bool Move(int32_t from, int32_t to, float& score) const {
    if (!has_ends_ && (from == states_ || to == states_)) return true;
    const int64_t index = from * (int64_t{states_} + (has_ends_ ? 1 : 0)) + to;
    if (!weights_.empty()) score = Combine(score, weights_[index]);
    return allowed_.empty() || allowed_[index];
  }

  const std::span<const bool> allowed_;
  const std::span<const float> weights_;
  const int32_t states_;
  const bool adds_;
  const bool has_ends_;
};

absl::Status ConstrainedSequence(KernelContext& c) {
  const Tensor& scores = c.input(0);
  const int64_t steps = scores.dim(scores.rank() - 2), states = scores.shape().back();
  Ints splits = {0};
  for (const int64_t length : c.input(1).ToInts()) {
    if (length < 0 || length > steps)
      return InvalidArgument("a sequence of length %d does not fit scores %v", length,
                             scores.shape());
    splits.push_back(AddDims(splits.back(), length));
  }
  if (!c.attr("use_log_space").boolean() &&
      !std::ranges::all_of(c.input(3).flat<float>(), [](float weight) { return weight >= 0; }))
    return InvalidArgument("transition_weights must not be negative, unless use_log_space is set");
  RETURN_IF_ERROR(c.AllocateOutput(0, {splits.back()}));
  const Chain chain(c);
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row) {
    const auto path =
        c.output(0).flat<int32_t>().subspan(splits[row], splits[row + 1] - splits[row]);
    if (path.empty()) continue;
    const float* row_scores = scores.data<float>() + row * (steps * states);
    if (c.attr("use_viterbi").boolean()) {
      RETURN_IF_ERROR(chain.SearchByViterbi(row_scores, path, c.run().limits));
    } else {
      chain.SearchGreedily(row_scores, path);
    }
  }
  return OutputInts(c, 1, splits);
}

}  // namespace

void RegisterConstrainedSequenceKernel(KernelRegistry& kernels) {
  kernels.Add("ConstrainedSequence", ConstrainedSequence, Outputs::kSetByKernel);
}

}  // namespace runnel

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/sequence/ctc_frames.h"
#include "kernels/cpu/sequence/family.h"

namespace runnel {
namespace {

using Labels = std::vector<int32_t>;

absl::StatusOr<std::vector<Labels>> LabelsByItem(const Tensor& indices, const Tensor& values,
                                                 int64_t batch) {
  std::vector<Labels> labels(batch);
  std::pair<int64_t, int64_t> previous = {0, -1};
  for (int64_t i = 0; i < values.size(); ++i) {
    const std::pair place = {indices.IntAt(2 * i), indices.IntAt(2 * i + 1)};
    if (place <= previous || place.first >= batch || place.second < 0) {
      return InvalidArgument(
          "labels_indices[%d] = [%d,%d] is out of order, or outside a batch of %d", i, place.first,
          place.second, batch);
    }
    labels[place.first].push_back(values.data<int32_t>()[i]);
    previous = place;
  }
  return labels;
}

// The states that an alignment passes through: the labels, with a blank around each.
class Trellis {
 public:
  // Labels that are no less than the blank may pad the end.
  static absl::StatusOr<Trellis> Of(const KernelContext& c, Labels labels) {
    const int64_t blank = c.input(0).dim(2) - 1;
    if (c.attr("preprocess_collapse_repeated").boolean())
      labels.erase(std::ranges::unique(labels).begin(), labels.end());
    while (!labels.empty() && labels.back() >= blank) labels.pop_back();
    Trellis trellis;
    trellis.merges_repeats_ = c.attr("ctc_merge_repeated").boolean();
    trellis.classes_ = {blank};
    for (const int32_t label : labels) {
      if (label < 0 || label >= blank)
        return InvalidArgument("label %d is not in [0, %d)", label, blank);
      trellis.classes_.insert(trellis.classes_.end(), {label, blank});
    }
    return trellis;
  }

  int64_t size() const { return std::ssize(classes_); }
  int64_t ClassOf(int64_t state) const { return classes_[state]; }

  // For each state, the sum of `weights` over those next to it: the ones that lead to it if
  // `direction` is -1, and those that it leads to if that is 1.
  void SumNeighbors(std::span<const double> weights, int64_t direction,
                    std::span<double> sums) const {
    for (int64_t state = 0; state < size(); ++state) {
      const bool is_blank = state % 2 == 0;
      const int64_t next = state + direction, beyond = next + direction;
      double sum = is_blank || merges_repeats_ ? weights[state] : kLogZero;
      if (Has(next)) sum = LogAdd(sum, weights[next]);
      if (!is_blank && Has(beyond) && !(merges_repeats_ && classes_[beyond] == classes_[state]))
        sum = LogAdd(sum, weights[beyond]);
      sums[state] = sum;
    }
  }

 private:
  bool Has(int64_t state) const { return state >= 0 && state < size(); }

  std::vector<int64_t> classes_;
  bool merges_repeats_ = true;
};

// Sets one item's loss, and its gradient at the first `length` times.
absl::Status Align(KernelContext& c, int64_t item, int64_t length, const Trellis& trellis) {
  const Tensor& logits = c.input(0);
  const int64_t states = trellis.size(), ends = std::min<int64_t>(states, 2);
  const auto emit = [&](std::span<const double> frame, std::span<double> weights) {
    for (int64_t state = 0; state < states; ++state)
      weights[state] += frame[trellis.ClassOf(state)];
  };

  // The log probability of being in each state at each time, with all that came before.
  ASSIGN_OR_RETURN(Tensor table, Tensor::Allocate(DataType::kFloat64, {length, states}));
  const auto forward = [&](int64_t time) {
    return table.flat<double>().subspan(time * states, states);
  };
  std::ranges::fill(forward(0), kLogZero);
  std::ranges::fill(forward(0).first(ends), 0);
  for (int64_t time = 0; time < length; ++time) {
    if (time > 0) trellis.SumNeighbors(forward(time - 1), -1, forward(time));
    emit(LogSoftmax(FrameOf(logits, time, item)), forward(time));
  }
  double total = kLogZero;
  for (const double weight : forward(length - 1).last(ends)) total = LogAdd(total, weight);
  c.output(0).data<double>()[item] = -total;

  // That of all that comes after each state.
  std::vector<double> backward(states, kLogZero), earlier(states);
  std::fill(backward.end() - ends, backward.end(), 0);
  for (int64_t time = length - 1; time >= 0; --time) {
    const std::vector<double> frame = LogSoftmax(FrameOf(logits, time, item));
    double* const gradient =
        c.output(1).data<double>() + (time * logits.dim(1) + item) * logits.dim(2);
    std::ranges::transform(frame, gradient, [](double score) { return std::exp(score); });
    for (int64_t state = 0; state < states && total != kLogZero; ++state)
      gradient[trellis.ClassOf(state)] -= std::exp(forward(time)[state] + backward[state] - total);
    emit(frame, backward);
    trellis.SumNeighbors(backward, 1, earlier);
    backward.swap(earlier);
  }
  return absl::OkStatus();
}

absl::Status ItemLoss(KernelContext& c, int64_t item, const Labels& labels) {
  const int64_t length = c.input(3).IntAt(item), times = c.input(0).dim(0);
  if (length < 0 || length > times)
    return InvalidArgument("sequence_length[%d] = %d is not in [0, %d]", item, length, times);
  if (labels.empty()) return InvalidArgument("item %d has no labels", item);
  ASSIGN_OR_RETURN(const Trellis trellis, Trellis::Of(c, labels));
  if (std::ssize(labels) > length) {
    if (c.attr("ignore_longer_outputs_than_inputs").boolean()) return absl::OkStatus();
    return InvalidArgument("item %d has not enough time: %d steps for %d labels", item, length,
                           labels.size());
  }
  return Align(c, item, length, trellis);
}

absl::Status Loss(KernelContext& c) {
  const int64_t batch = c.input(0).dim(1);
  ASSIGN_OR_RETURN(const std::vector<Labels> labels, LabelsByItem(c.input(1), c.input(2), batch));
  Clear(c.output(0));
  Clear(c.output(1));
  std::vector<absl::Status> statuses(batch);
  ParallelTasks(
      c.workers(), batch, 30 * static_cast<double>(c.input(0).size()),
      [&](int64_t item, int /*worker*/) { statuses[item] = ItemLoss(c, item, labels[item]); });
  for (const absl::Status& status : statuses) RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

}  // namespace

void RegisterCtcLossKernel(KernelRegistry& kernels) {
  kernels.Add("CTCLoss", Loss, Outputs::kAllocated, kIndexTypes | TypeSet{DataType::kFloat64});
}

}  // namespace runnel

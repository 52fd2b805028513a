#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/sequence/beam_search.h"
#include "kernels/cpu/sequence/ctc_frames.h"
#include "kernels/cpu/sequence/family.h"

namespace runnel {
namespace {

using Labels = std::vector<int64_t>;

absl::Status CheckInputs(const Tensor& logits, const Tensor& lengths) {
  if (logits.rank() != 3 || logits.dim(0) == 0 || logits.dim(2) == 0 || lengths.rank() != 1) {
    return InvalidArgument(
        "inputs %v must be [time, batch, classes] with some times and classes, and sequence_length "
        "%v a vector",
        logits.shape(), lengths.shape());
  }
  if (lengths.size() != logits.dim(1))
    return FailedPrecondition("there are %d lengths for a batch of %d", lengths.size(),
                              logits.dim(1));
  for (const int32_t length : lengths.flat<int32_t>()) {
    if (length > logits.dim(0))
      return FailedPrecondition("the length %d is over the %d times of the inputs", length,
                                logits.dim(0));
  }
  return absl::OkStatus();
}

void MergeRepeatsIfAsked(const KernelContext& c, Labels& labels) {
  if (c.attr("merge_repeated").boolean())
    labels.erase(std::ranges::unique(labels).begin(), labels.end());
}

// Sets the three outputs of one path to a sparse matrix with a row for each item.
absl::Status SetPath(KernelContext& c, int path, const std::vector<Labels>& rows) {
  const int paths = c.num_outputs() / 3;
  int64_t count = 0, longest = 0;
  for (const Labels& row : rows) {
    count += std::ssize(row);
    longest = std::max(longest, std::ssize(row));
  }
  RETURN_IF_ERROR(c.AllocateOutput(path, {count, 2}));
  RETURN_IF_ERROR(c.AllocateOutput(paths + path, {count}));
  int64_t *indices = c.output(path).data<int64_t>(),
          *values = c.output(paths + path).data<int64_t>();
  for (int64_t item = 0; item < std::ssize(rows); ++item) {
    for (int64_t column = 0; column < std::ssize(rows[item]); ++column) {
      *indices++ = item;
      *indices++ = column;
      *values++ = rows[item][column];
    }
  }
  c.output(2 * paths + path) = Tensor::Of<int64_t>({2}, {std::ssize(rows), longest});
  return absl::OkStatus();
}

// Despite its name, the last output is minus the sum of the best logits.
absl::Status DecodeGreedily(KernelContext& c) {
  const Tensor &logits = c.input(0), &lengths = c.input(1);
  RETURN_IF_ERROR(CheckInputs(logits, lengths));
  const int64_t classes = logits.dim(2), given = c.attr("blank_index").integer();
  if (given < -classes || given >= classes)
    return InvalidArgument("blank_index %d is not one of %d classes", given, classes);
  const int64_t blank = given < 0 ? given + classes : given;

  RETURN_IF_ERROR(c.AllocateOutput(3, {lengths.size(), 1}));
  std::vector<Labels> rows(lengths.size());
  for (int64_t item = 0; item < lengths.size(); ++item) {
    double sum = 0;
    for (int64_t time = 0; time < lengths.IntAt(item); ++time) {
      const std::span<const double> frame = FrameOf(logits, time, item);
      const auto best = std::ranges::max_element(frame);
      sum -= *best;
      rows[item].push_back(best - frame.begin());
    }
    MergeRepeatsIfAsked(c, rows[item]);
    std::erase(rows[item], blank);
    c.output(3).data<double>()[item] = sum;
  }
  return SetPath(c, 0, rows);
}

absl::Status DecodeByBeam(KernelContext& c) {
  const Tensor &logits = c.input(0), &lengths = c.input(1);
  RETURN_IF_ERROR(CheckInputs(logits, lengths));
  const int paths = c.num_outputs() / 3, scores = 3 * paths;
  const int64_t width = c.attr("beam_width").integer();
  if (paths < 1 || paths > width)
    return InvalidArgument("top_paths %d must be between 1 and beam_width %d", paths, width);

  RETURN_IF_ERROR(c.AllocateOutput(scores, {lengths.size(), paths}));
  std::vector<std::vector<Labels>> rows(paths);
  for (int64_t item = 0; item < lengths.size(); ++item) {
    BeamSearch search(width);
    for (int64_t time = 0; time < lengths.IntAt(item); ++time) {
      if (c.run().limits.any()) RETURN_IF_ERROR(c.run().limits.Check());
      search.Advance(LogSoftmax(FrameOf(logits, time, item)));
    }
    if (search.size() < paths)
      return InvalidArgument("item %d has only %d paths, but top_paths is %d", item, search.size(),
                             paths);
    for (int rank = 0; rank < paths; ++rank) {
      BeamSearch::Path path = search.PathOfRank(rank);
      MergeRepeatsIfAsked(c, path.labels);
      rows[rank].push_back(std::move(path.labels));
      c.output(scores).data<double>()[item * paths + rank] = path.log_probability;
    }
  }
  for (int rank = 0; rank < paths; ++rank) RETURN_IF_ERROR(SetPath(c, rank, rows[rank]));
  return absl::OkStatus();
}

}  // namespace

void RegisterCtcDecoderKernels(KernelRegistry& kernels) {
  constexpr TypeSet kTypes = kIndexTypes | TypeSet{DataType::kFloat64};
  kernels.Add("CTCGreedyDecoder", DecodeGreedily, Outputs::kSetByKernel, kTypes);
  kernels.Add("CTCBeamSearchDecoder", DecodeByBeam, Outputs::kSetByKernel, kTypes);
}

}  // namespace runnel

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {
namespace {

// Distributions over the classes in [0, range).

struct UniformClasses {
  int64_t Draw(PhiloxWords& words) const {
    return static_cast<int64_t>(words.NextBelow<uint64_t>(range));
  }
  double Probability(int64_t /*id*/) const { return 1 / static_cast<double>(range); }

  int64_t range;
};

// Close to Zipf's law, for classes in order of falling frequency.
struct LogUniformClasses {
  int64_t Draw(PhiloxWords& words) const {
    return static_cast<int64_t>(
        (static_cast<uint64_t>(std::exp(words.NextDouble() * std::log1p(range))) - 1) % range);
  }
  double Probability(int64_t id) const {
    return std::log1p(1 / (static_cast<double>(id) + 1)) / std::log1p(range);
  }

  int64_t range;
};

absl::Status CheckTrueClasses(const KernelContext& c, int64_t range) {
  for (const int64_t id : c.input(0).flat<int64_t>()) {
    if (id < 0 || id >= range) return InvalidArgument("true class %d is not in [0, %d)", id, range);
  }
  return absl::OkStatus();
}

template <typename Classes>
absl::Status SampleCandidates(KernelContext& c) {
  const Classes classes = {c.attr("range_max").integer()};
  RETURN_IF_ERROR(CheckTrueClasses(c, classes.range));
  const std::span<int64_t> sampled = c.output(0).flat<int64_t>();
  ASSIGN_OR_RETURN(const Philox stream, ReserveBlocks(c, sampled.size() * 2 * kBlocksPerSample));
  PhiloxWords words(stream);
  const bool is_unique = c.attr("unique").boolean();
  absl::flat_hash_set<int64_t> seen;
  size_t draws = 0;
  for (size_t done = 0; done < sampled.size(); ++draws) {
    sampled[done] = classes.Draw(words);
    if (!is_unique || seen.insert(sampled[done]).second) ++done;
  }
  // Where repeats were passed over, it is the chance of being drawn at all.
  const auto expected_count = [&](int64_t id) {
    const double p = classes.Probability(id), n = static_cast<double>(draws);
    return static_cast<float>(draws == sampled.size() ? n * p : -std::expm1(n * std::log1p(-p)));
  };
  std::ranges::transform(c.input(0).flat<int64_t>(), c.output(1).data<float>(), expected_count);
  std::ranges::transform(sampled, c.output(2).data<float>(), expected_count);
  return absl::OkStatus();
}

absl::Status AllCandidates(KernelContext& c) {
  const std::span<int64_t> sampled = c.output(0).flat<int64_t>();
  RETURN_IF_ERROR(CheckTrueClasses(c, std::ssize(sampled)));
  std::iota(sampled.begin(), sampled.end(), 0);
  for (const int output : {1, 2}) std::ranges::fill(c.output(output).flat<float>(), 1);
  return absl::OkStatus();
}

absl::Status AccidentalHits(KernelContext& c) {
  const Tensor &truth = c.input(0), &sampled = c.input(1);
  absl::flat_hash_map<int64_t, int64_t> positions;
  for (int64_t i = 0; i < sampled.size(); ++i) positions[sampled.data<int64_t>()[i]] = i;
  std::vector<int32_t> rows;
  std::vector<int64_t> hits;
  for (int64_t i = 0; i < truth.size(); ++i) {
    if (const auto found = positions.find(truth.data<int64_t>()[i]); found != positions.end()) {
      rows.push_back(static_cast<int32_t>(i / truth.dim(1)));
      hits.push_back(found->second);
    }
  }
  for (int i = 0; i < c.num_outputs(); ++i)
    RETURN_IF_ERROR(c.AllocateOutput(i, {std::ssize(hits)}));
  std::ranges::copy(rows, c.output(0).data<int32_t>());
  std::ranges::copy(hits, c.output(1).data<int64_t>());
  std::ranges::fill(c.output(2).flat<float>(), std::numeric_limits<float>::lowest());
  return absl::OkStatus();
}

}  // namespace

void RegisterCandidateKernels(KernelRegistry& kernels) {
  kernels.Add("UniformCandidateSampler", SampleCandidates<UniformClasses>);
  kernels.Add("LogUniformCandidateSampler", SampleCandidates<LogUniformClasses>);
  kernels.Add("AllCandidateSampler", AllCandidates);
  kernels.Add("ComputeAccidentalHits", AccidentalHits, Outputs::kSetByKernel);
}

}  // namespace runnel

#include <algorithm>
#include <chrono>
#include <deque>
#include <iterator>
#include <memory>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"

namespace runnel {

// Datasets that call a function on each element.
namespace {

using Clock = std::chrono::steady_clock;

constexpr int64_t kAutotune = -1;

// A function ends its dataset by failing with OUT_OF_RANGE, unless the dataset has promised to have
// as many elements as its input.
Stepped OutcomeOfCall(const absl::Status& status, bool preserves_cardinality) {
  if (status.ok()) return true;
  if (!absl::IsOutOfRange(status)) return status;
  if (!preserves_cardinality) return false;
  return InvalidArgument("a dataset's function gave OUT_OF_RANGE: %s", status.message());
}

// Where the graph allows it and the calls have proved long, it maps a few elements at once on the
// session's threads. They keep their order, and no call outlasts the step.
class MapIterator {
 public:
  MapIterator(Iterator source, Closure function, int64_t max_calls, bool preserves_cardinality)
      : source_(std::move(source)),
        function_(std::move(function)),
        max_calls_(function_.function->is_reorderable() ? max_calls : 1),
        preserves_cardinality_(preserves_cardinality) {}

  Stepped operator()(RunContext& run, Element& element) {
    if (ready_.empty() && are_calls_long_) MapSeveral(run);
    if (ready_.empty()) return MapOne(run, element);
    Mapped next = std::move(ready_.front());
    ready_.erase(ready_.begin());
    element = std::move(next.element);
    return next.outcome;
  }

 private:
  struct Mapped {
    Stepped outcome;
    Element element;
  };

  Stepped MapOne(RunContext& run, Element& element) {
    ASSIGN_OR_RETURN(const bool has_element, source_.Next(run, element));
    if (!has_element) return false;
    const bool is_timed = max_calls_ != 1 && run.workers->size() > 1 && !run.is_deterministic;
    const Clock::time_point start = is_timed ? Clock::now() : Clock::time_point();
    const absl::Status status = function_.Call(run, element);
    are_calls_long_ = is_timed && Clock::now() - start > kLongCall;
    return OutcomeOfCall(status, preserves_cardinality_);
  }

  void MapSeveral(RunContext& run) {
    // More calls than threads even out their lengths.
    const int64_t threads = run.workers->size();
    const int64_t count =
        max_calls_ == kAutotune || max_calls_ >= threads ? 4 * threads : max_calls_;
    while (std::ssize(ready_) < count &&
           (ready_.empty() || ready_.back().outcome.value_or(false))) {
      Mapped& next = ready_.emplace_back();
      next.outcome = source_.Next(run, next.element);
    }
    pools_.resize(threads);
    const Clock::time_point start = Clock::now();
    run.workers->Run(std::ssize(ready_), [&](int64_t index, int worker) {
      Mapped& mapped = ready_[index];
      if (!mapped.outcome.value_or(false)) return;
      if (pools_[worker] == nullptr) pools_[worker] = std::make_unique<BufferPool>();
      RunContext own = run;
      own.buffers = pools_[worker].get();
      mapped.outcome = OutcomeOfCall(function_.Call(own, mapped.element), preserves_cardinality_);
      own.buffers->Trim();
    });
    are_calls_long_ = (Clock::now() - start) * threads > kLongCall * count;
    TrimAfterResults(*run.buffers);
  }

  // The results come from the workers' pools, and their consumer releases them into the run's,
  // which would otherwise keep them all until the run ends.
  void TrimAfterResults(BufferPool& of_run) {
    constexpr size_t kMostKeptBytes = 16 << 20;
    for (const Mapped& mapped : ready_) {
      for (const Tensor& result : mapped.element)
        bytes_since_trim_ += kBufferAlignment + result.byte_size();
    }
    if (bytes_since_trim_ < kMostKeptBytes) return;
    of_run.Trim();
    bytes_since_trim_ = 0;
  }

  static constexpr std::chrono::microseconds kLongCall{20};

  Iterator source_;
  Closure function_;
  int64_t max_calls_;
  bool preserves_cardinality_;
  bool are_calls_long_ = false;
  size_t bytes_since_trim_ = 0;
  std::vector<Mapped> ready_;
  std::vector<std::unique_ptr<BufferPool>> pools_;  // By worker.
};

absl::StatusOr<Sequence> Map(const DatasetInputs& in) {
  const int64_t calls = in.integer("num_parallel_calls", /*absent=*/1);
  if (calls < 1 && calls != kAutotune)
    return InvalidArgument("num_parallel_calls is %d, but must be positive or -1", calls);
  const bool preserves = in.attr("preserve_cardinality").boolean();
  return Sequence{preserves ? in.input()->cardinality : kUnknownCardinality,
                  [input = in.input(), function = in.closure(), calls, preserves] {
                    return Iterator(MapIterator(input->open(), function, calls, preserves));
                  }};
}

absl::StatusOr<Sequence> MapAndBatch(const DatasetInputs& in) {
  ASSIGN_OR_RETURN(const int64_t size, in.AtLeast("batch_size", 1));
  ASSIGN_OR_RETURN(Sequence mapped, Map(in));
  return Batch(std::move(mapped), size, in.flag("drop_remainder"));
}

// At an element that fails the test, a filter goes on, and `take_while` ends.
template <bool kEndsAtFailure>
absl::StatusOr<Sequence> Filter(const DatasetInputs& in) {
  return Sequence{.open = [input = in.input(), predicate = in.closure()] {
    return Iterator([source = input->open(), predicate](RunContext& run,
                                                        Element& element) mutable -> Stepped {
      while (true) {
        ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
        if (!has_element) return false;
        ASSIGN_OR_RETURN(Tensor verdict, predicate.CallForScalar(run, element, DataType::kBool));
        const bool passes = verdict.scalar<bool>();
        run.buffers->Release(verdict);
        if (passes || kEndsAtFailure) return passes;
      }
    });
  }};
}

absl::StatusOr<Sequence> Scan(const DatasetInputs& in) {
  const bool preserves = in.attr("preserve_cardinality").boolean();
  const std::span<const Tensor> given = in.list("initial_state");
  auto open = [input = in.input(), function = in.closure(), preserves,
               initial = Element(given.begin(), given.end())] {
    return Iterator([source = input->open(), function, preserves, state = initial](
                        RunContext& run, Element& element) mutable -> Stepped {
      ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
      if (!has_element) return false;
      element.insert(element.begin(), state.begin(), state.end());
      ASSIGN_OR_RETURN(const bool goes_on, OutcomeOfCall(function.Call(run, element), preserves));
      if (!goes_on) return false;
      if (element.size() < state.size())
        return InvalidArgument("the function of a scan returns fewer tensors than its state has");
      const auto state_end = element.begin() + std::ssize(state);
      std::move(element.begin(), state_end, state.begin());
      element.erase(element.begin(), state_end);
      return true;
    });
  };
  return Sequence{preserves ? in.input()->cardinality : kUnknownCardinality, open};
}

}  // namespace

void RegisterMapDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(
      kernels,
      {"MapDataset", "ExperimentalMapDataset", "ParallelMapDataset", "ParallelMapDatasetV2"}, Map);
  AddDatasetKernel(kernels, {"MapAndBatchDataset", "ExperimentalMapAndBatchDataset"}, MapAndBatch);
  AddDatasetKernel(kernels, {"FilterDataset", "ParallelFilterDataset"}, Filter<false>);
  AddDatasetKernel(kernels, {"TakeWhileDataset", "ExperimentalTakeWhileDataset"}, Filter<true>);
  AddDatasetKernel(kernels, {"ScanDataset", "ExperimentalScanDataset"}, Scan);
}

}  // namespace runnel

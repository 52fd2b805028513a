#include <algorithm>
#include <iterator>
#include <map>
#include <memory>

#include "common_runtime/threads/machine.h"
#include "framework/base/errors.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"

namespace runnel {

// Datasets whose functions return datasets, or fold groups of elements.
namespace {

// Charges for state of which a dataset may keep any number, by a generous guess at the size of
// each.
class StateCharge {
 public:
  absl::Status SetCount(size_t count) {
    constexpr size_t kBytesOfEach = 1024;
    return charge_->Set(count * kBytesOfEach) ? absl::OkStatus()
                                              : NoMemory("the state of an iterator");
  }

 private:
  std::unique_ptr<Charge> charge_ = std::make_unique<Charge>();
};

// Takes blocks of elements from each dataset of a cycle in turn. One that ends gives up its turn,
// and its place goes to the next element's.
class InterleaveIterator {
 public:
  InterleaveIterator(Iterator source, Closure function, int64_t cycle_length, int64_t block_length)
      : source_(std::move(source)),
        function_(std::move(function)),
        cycle_length_(cycle_length),
        block_length_(block_length) {}

  Stepped operator()(RunContext& run, Element& element) {
    while (true) {
      if (turn_ == cycle_.size()) RETURN_IF_ERROR(GrowOrWrapAround());
      if (cycle_.empty()) return false;
      Iterator& current = cycle_[turn_];
      if (current.has_ended()) {
        ASSIGN_OR_RETURN(const bool has_argument, source_.Next(run, element));
        if (has_argument) {
          ASSIGN_OR_RETURN(current, function_.CallAndOpen(run, std::move(element)));
        }
      }
      ASSIGN_OR_RETURN(const bool has_element, current.Next(run, element));
      if (!has_element || ++taken_ == block_length_) {
        taken_ = 0;
        ++turn_;
      }
      if (has_element) return true;
    }
  }

 private:
  absl::Status GrowOrWrapAround() {
    if (source_.has_ended()) {
      std::erase_if(cycle_, [](const Iterator& place) { return place.has_ended(); });
    } else if (std::ssize(cycle_) < cycle_length_) {
      RETURN_IF_ERROR(charge_.SetCount(cycle_.size() + 1));
      cycle_.emplace_back();
      return absl::OkStatus();
    }
    turn_ = 0;
    return absl::OkStatus();
  }

  Iterator source_;
  Closure function_;
  int64_t cycle_length_, block_length_;
  std::vector<Iterator> cycle_;
  size_t turn_ = 0;
  int64_t taken_ = 0;  // In this turn.
  StateCharge charge_;
};

// A flat map is an interleave whose cycle has one place.
absl::StatusOr<Sequence> Interleave(const DatasetInputs& in) {
  constexpr int64_t kAutotune = -1;
  int64_t cycle_length = UsableCpus();
  if (in.integer("cycle_length") != kAutotune) {
    ASSIGN_OR_RETURN(cycle_length, in.AtLeast("cycle_length", 1));
  } else if (in.integer("num_parallel_calls") > 0) {
    cycle_length = std::min(cycle_length, in.integer("num_parallel_calls"));
  }
  ASSIGN_OR_RETURN(const int64_t block_length, in.AtLeast("block_length", 1));
  return Sequence{
      .open = [input = in.input(), function = in.closure(), cycle_length, block_length] {
        return Iterator(InterleaveIterator(input->open(), function, cycle_length, block_length));
      }};
}

// Collects elements by key. Each window that fills, and at the end each other, becomes a dataset.
class GroupByWindowIterator {
 public:
  struct Functions {
    Closure key, reduce, window_size;
  };

  GroupByWindowIterator(Iterator source, Functions functions)
      : source_(std::move(source)), functions_(std::move(functions)) {}

  Stepped operator()(RunContext& run, Element& element) {
    while (true) {
      ASSIGN_OR_RETURN(const bool has_element, reduced_.Next(run, element));
      if (has_element) return true;
      ASSIGN_OR_RETURN(const auto full, FillSomeWindow(run));
      if (full == windows_.end()) return false;
      auto window = windows_.extract(full);
      ASSIGN_OR_RETURN(const Tensor dataset,
                       DatasetOfElements(std::move(window.mapped().elements)));
      ASSIGN_OR_RETURN(reduced_,
                       functions_.reduce.CallAndOpen(run, {Tensor::Scalar(window.key()), dataset}));
    }
  }

 private:
  struct Window {
    int64_t size;
    ElementBuffer elements = {};
  };
  using Windows = std::map<int64_t, Window>;

  absl::StatusOr<Windows::iterator> FillSomeWindow(RunContext& run) {
    while (true) {
      Element element;
      ASSIGN_OR_RETURN(const bool has_element, source_.Next(run, element));
      if (!has_element) return windows_.begin();
      ASSIGN_OR_RETURN(const Tensor key,
                       functions_.key.CallForScalar(run, element, DataType::kInt64));
      auto window = windows_.find(key.IntAt(0));
      if (window == windows_.end()) {
        ASSIGN_OR_RETURN(const Tensor size,
                         functions_.window_size.CallForScalar(run, {key}, DataType::kInt64));
        if (size.IntAt(0) < 1)
          return InvalidArgument("a window's size must be positive, not %d", size.IntAt(0));
        RETURN_IF_ERROR(charge_.SetCount(windows_.size() + 1));
        window = windows_.emplace(key.IntAt(0), Window{size.IntAt(0)}).first;
      }
      RETURN_IF_ERROR(window->second.elements.PushBack(std::move(element)));
      if (window->second.elements.size() == window->second.size) return window;
    }
  }

  Iterator source_, reduced_;
  Functions functions_;
  Windows windows_;
  StateCharge charge_;
};

absl::StatusOr<Sequence> GroupByWindow(const DatasetInputs& in) {
  const GroupByWindowIterator::Functions functions = {
      in.closure(0, "key_func_other_arguments"), in.closure(1, "reduce_func_other_arguments"),
      in.closure(2, "window_size_func_other_arguments")};
  return Sequence{in.input()->cardinality == kInfinite ? kInfinite : kUnknownCardinality,
                  [input = in.input(), functions] {
                    return Iterator(GroupByWindowIterator(input->open(), functions));
                  }};
}

// Folds the elements of each key, and gives the results in the order of the keys.
class GroupByReducerIterator {
 public:
  struct Functions {
    Closure key, init, reduce, finalize;
  };

  GroupByReducerIterator(Iterator source, Functions functions)
      : source_(std::move(source)), functions_(std::move(functions)) {}

  Stepped operator()(RunContext& run, Element& element) {
    while (true) {
      ASSIGN_OR_RETURN(const bool has_element, source_.Next(run, element));
      if (!has_element) break;
      RETURN_IF_ERROR(Fold(run, element));
    }
    if (states_.empty()) return false;
    element = std::move(states_.extract(states_.begin()).mapped());
    RETURN_IF_ERROR(functions_.finalize.Call(run, element));
    return true;
  }

 private:
  absl::Status Fold(RunContext& run, Element& element) {
    ASSIGN_OR_RETURN(const Tensor key,
                     functions_.key.CallForScalar(run, element, DataType::kInt64));
    auto state = states_.find(key.IntAt(0));
    if (state == states_.end()) {
      Element initial = {key};
      RETURN_IF_ERROR(functions_.init.Call(run, initial));
      RETURN_IF_ERROR(charge_.SetCount(states_.size() + 1));
      state = states_.emplace(key.IntAt(0), std::move(initial)).first;
    }
    element.insert(element.begin(), state->second.begin(), state->second.end());
    RETURN_IF_ERROR(functions_.reduce.Call(run, element));
    std::swap(state->second, element);
    return absl::OkStatus();
  }

  Iterator source_;
  Functions functions_;
  std::map<int64_t, Element> states_;
  StateCharge charge_;
};

absl::StatusOr<Sequence> GroupByReducer(const DatasetInputs& in) {
  const GroupByReducerIterator::Functions functions = {
      in.closure(0, "key_func_other_arguments"), in.closure(1, "init_func_other_arguments"),
      in.closure(2, "reduce_func_other_arguments"), in.closure(3, "finalize_func_other_arguments")};
  return Sequence{.open = [input = in.input(), functions] {
    return Iterator(GroupByReducerIterator(input->open(), functions));
  }};
}

}  // namespace

void RegisterNestedDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(kernels,
                   {"FlatMapDataset", "InterleaveDataset", "ParallelInterleaveDataset",
                    "ExperimentalParallelInterleaveDataset", "ParallelInterleaveDatasetV2",
                    "ParallelInterleaveDatasetV3", "ParallelInterleaveDatasetV4",
                    "LegacyParallelInterleaveDatasetV2"},
                   Interleave);
  AddDatasetKernel(kernels, {"GroupByWindowDataset", "ExperimentalGroupByWindowDataset"},
                   GroupByWindow);
  AddDatasetKernel(kernels, {"GroupByReducerDataset", "ExperimentalGroupByReducerDataset"},
                   GroupByReducer);
}

}  // namespace runnel

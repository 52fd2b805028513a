#include <algorithm>
#include <iterator>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"

namespace runnel {

// Datasets that choose and order the elements of others, and call no function.
namespace {

absl::StatusOr<Sequence> Take(const DatasetInputs& in) {
  const DatasetRef input = in.input();
  const int64_t count = in.integer("count"), n = input->cardinality;
  const int64_t cardinality = count < 0 || n == kUnknownCardinality ? n
                              : n == kInfinite                      ? count
                                                                    : std::min(n, count);
  auto open = [input, count] {
    if (count == 0) return Iterator();
    return Iterator([source = input->open(), left = count](RunContext& run,
                                                           Element& element) mutable -> Stepped {
      if (left == 0) return false;
      ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
      if (left > 0) --left;
      return has_element;
    });
  };
  return Sequence{cardinality, open};
}

absl::StatusOr<Sequence> Skip(const DatasetInputs& in) {
  const DatasetRef input = in.input();
  const int64_t count = in.integer("count"), n = input->cardinality;
  auto open = [input, count] {
    if (count < 0) return Iterator();
    return Iterator([source = input->open(), left = count](RunContext& run,
                                                           Element& element) mutable -> Stepped {
      for (; left > 0 && !source.has_ended(); --left)
        RETURN_IF_ERROR(source.Next(run, element).status());
      return source.Next(run, element);
    });
  };
  return Sequence{n < 0 ? n : count < 0 ? 0 : std::max<int64_t>(n - count, 0), open};
}

absl::StatusOr<Sequence> RepeatInput(const DatasetInputs& in) {
  return Repeat(in.sequence(), in.integer("count"));
}

absl::StatusOr<Sequence> Concatenate(const DatasetInputs& in) {
  const DatasetRef first = in.input(), second = in.datasets("another_dataset").front();
  const int64_t m = first->cardinality, n = second->cardinality;
  auto open = [first, second] {
    return Iterator([source = first->open(), rest = second](RunContext& run,
                                                            Element& element) mutable -> Stepped {
      ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
      if (has_element || rest == nullptr) return has_element;
      source = std::exchange(rest, nullptr)->open();
      return source.Next(run, element);
    });
  };
  return Sequence{m == kInfinite || n == kInfinite ? kInfinite
                  : m < 0 || n < 0                 ? kUnknownCardinality
                                                   : AddDims(m, n),
                  open};
}

std::vector<Iterator> OpenAll(const std::vector<DatasetRef>& datasets) {
  std::vector<Iterator> iterators;
  for (const DatasetRef& dataset : datasets) iterators.push_back(dataset->open());
  return iterators;
}

// Every input moves on, even past an error or the end of another, so that they stay in step.
Stepped NextOfAll(std::vector<Iterator>& sources, RunContext& run, Element& element) {
  absl::Status status;
  bool has_ended = sources.empty();
  for (Iterator& source : sources) {
    Element part;
    const Stepped has_part = source.Next(run, part);
    if (!has_ended) status.Update(has_part.status());
    has_ended |= has_part.ok() && !*has_part;
    std::ranges::move(part, std::back_inserter(element));
  }
  RETURN_IF_ERROR(status);
  return !has_ended;
}

absl::StatusOr<Sequence> Zip(const DatasetInputs& in) {
  const std::vector<DatasetRef> inputs = in.datasets("input_datasets");
  int64_t least = kInfinite;
  for (const DatasetRef& input : inputs) {
    if (input->cardinality != kInfinite)
      least = least == kInfinite ? input->cardinality : std::min(least, input->cardinality);
  }
  return Sequence{
      least, [inputs] {
        return Iterator([sources = OpenAll(inputs)](RunContext& run, Element& element) mutable {
          return NextOfAll(sources, run, element);
        });
      }};
}

absl::StatusOr<Sequence> Shard(const DatasetInputs& in) {
  const DatasetRef input = in.input();
  ASSIGN_OR_RETURN(const int64_t shards, in.AtLeast("num_shards", 1));
  const int64_t index = in.integer("index"), n = input->cardinality;
  if (index < 0 || index >= shards)
    return InvalidArgument("index %d is outside the %d shards", index, shards);
  auto open = [input, shards, index, needs_all = in.attr("require_non_empty").boolean()] {
    return Iterator([=, source = input->open(), seen = int64_t{0}](
                        RunContext& run, Element& element) mutable -> Stepped {
      while (true) {
        ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
        if (!has_element && needs_all && seen < shards)
          return InvalidArgument("there are %d elements for %d shards", seen, shards);
        if (!has_element || seen++ % shards == index) return has_element;
      }
    });
  };
  return Sequence{n < 0 ? n : n / shards + (index < n % shards ? 1 : 0), open};
}

absl::StatusOr<Sequence> AssertCardinality(const DatasetInputs& in) {
  const int64_t expected = in.integer("cardinality");
  auto open = [input = in.input(), expected] {
    return Iterator([source = input->open(), expected, seen = int64_t{0}](
                        RunContext& run, Element& element) mutable -> Stepped {
      ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
      if (has_element ? ++seen <= expected || expected == kInfinite : seen == expected)
        return has_element;
      return FailedPrecondition("the dataset should have %s elements, but has %s%d",
                                expected == kInfinite ? "endless" : absl::StrCat(expected),
                                has_element ? "at least " : "", seen);
    });
  };
  return Sequence{expected, open};
}

// No thread works ahead, since that would go on after its run, beyond the run's limits.
absl::StatusOr<Sequence> Prefetch(const DatasetInputs& in) {
  RETURN_IF_ERROR(in.AtLeast("buffer_size", -1).status());
  return in.sequence();
}

// The elements of the first pass that reaches the end.
class MemoryCache {
 public:
  std::shared_ptr<const ElementBuffer> Get() const {
    const absl::MutexLock lock(mutex_);
    return elements_;
  }
  void Offer(std::shared_ptr<const ElementBuffer> elements) {
    const absl::MutexLock lock(mutex_);
    if (elements_ == nullptr) elements_ = std::move(elements);
  }

 private:
  mutable absl::Mutex mutex_;
  std::shared_ptr<const ElementBuffer> elements_ ABSL_GUARDED_BY(mutex_);
};

absl::StatusOr<Sequence> Cache(const DatasetInputs& in) {
  if (!in.text("filename").empty()) {
    return Unimplemented("Runnel keeps no cache in a file, such as '%s'; call cache() with no name",
                         in.text("filename"));
  }
  auto open = [input = in.input(), cache = std::make_shared<MemoryCache>()] {
    if (std::shared_ptr<const ElementBuffer> cached = cache->Get()) return IterateOver(cached);
    return Iterator([source = input->open(), total = input->cardinality, cache,
                     seen = std::make_shared<ElementBuffer>()](
                        RunContext& run, Element& element) mutable -> Stepped {
      ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
      if (seen == nullptr) return has_element;
      if (has_element) RETURN_IF_ERROR(seen->PushBack(element));
      if (!has_element || seen->size() == total) cache->Offer(std::exchange(seen, nullptr));
      return has_element;
    });
  };
  return Sequence{in.input()->cardinality, open};
}

class UniqueIterator {
 public:
  explicit UniqueIterator(Iterator source) : source_(std::move(source)) {}

  Stepped operator()(RunContext& run, Element& element) {
    while (true) {
      ASSIGN_OR_RETURN(const bool has_element, source_.Next(run, element));
      if (!has_element) return false;
      ASSIGN_OR_RETURN(std::string key, KeyOf(element));
      const size_t bytes = 2 * sizeof(std::string) + key.size();
      if (!seen_.insert(std::move(key)).second) continue;
      if (!charge_->Set(bytes_ += bytes)) return NoMemory("the elements that unique() has seen");
      return true;
    }
  }

 private:
  static absl::StatusOr<std::string> KeyOf(const Element& element) {
    const DataType dtype = element.size() == 1 ? element[0].dtype() : DataType::kInvalid;
    if (!kIndexTypes.contains(dtype) && dtype != DataType::kString)
      return InvalidArgument("unique() takes one component, of int32, int64 or string");
    std::string key = element[0].shape().ToString();
    if (dtype != DataType::kString)
      return key.append(element[0].data<char>(), element[0].byte_size());
    for (const std::string& text : element[0].flat<std::string>())
      absl::StrAppend(&key, text.size(), ":", text);
    return key;
  }

  Iterator source_;
  absl::flat_hash_set<std::string> seen_;
  size_t bytes_ = 0;
  std::unique_ptr<Charge> charge_ = std::make_unique<Charge>();
};

absl::StatusOr<Sequence> Unique(const DatasetInputs& in) {
  return Sequence{.open = [input = in.input()] { return Iterator(UniqueIterator(input->open())); }};
}

absl::StatusOr<Sequence> IgnoreErrors(const DatasetInputs& in) {
  return Sequence{.open = [input = in.input()] {
    return Iterator([source = input->open()](RunContext& run, Element& element) mutable {
      while (true) {
        Stepped has_element = source.Next(run, element);
        if (has_element.ok() || !IsFaultOfElement(has_element.status())) return has_element;
      }
    });
  }};
}

// `choose_from_datasets` and `sample_from_datasets`.
absl::StatusOr<Sequence> DirectedInterleave(const DatasetInputs& in) {
  const std::vector<DatasetRef> inputs = in.datasets("data_input_datasets");
  auto open = [inputs, selector = in.datasets("selector_input_dataset").front(),
               stops_early = in.attr("stop_on_empty_dataset").boolean()] {
    return Iterator([choices = selector->open(), sources = OpenAll(inputs), stops_early](
                        RunContext& run, Element& element) mutable -> Stepped {
      while (true) {
        ASSIGN_OR_RETURN(const bool has_choice, choices.Next(run, element));
        if (!has_choice) return false;
        RETURN_IF_ERROR(CheckElement(element, {{DataType::kInt64}}, {{Shape()}}));
        const int64_t choice = element[0].IntAt(0);
        if (choice < 0 || choice >= std::ssize(sources))
          return InvalidArgument("the choice %d is outside the %d datasets", choice,
                                 sources.size());
        ASSIGN_OR_RETURN(const bool has_element, sources[choice].Next(run, element));
        if (has_element || stops_early || std::ranges::all_of(sources, &Iterator::has_ended))
          return has_element;
      }
    });
  };
  const bool is_endless = std::ranges::count(inputs, kInfinite, &Dataset::cardinality) > 0;
  return Sequence{is_endless ? kInfinite : kUnknownCardinality, open};
}

}  // namespace

Sequence Repeat(Sequence input, int64_t count) {
  const int64_t n = input.cardinality;
  auto open = [open_input = std::move(input.open), count] {
    if (count == 0) return Iterator();
    return Iterator([open_input, source = open_input(), left = count, has_given = false](
                        RunContext& run, Element& element) mutable -> Stepped {
      while (true) {
        ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
        if (has_element) return has_given = true;
        // An endless repetition of nothing ends.
        if (left > 0 ? --left == 0 : !has_given) return false;
        has_given = false;
        source = open_input();
      }
    });
  };
  return {count == 0 || n == 0 ? 0
          : count < 0          ? kInfinite
          : n < 0              ? n
                               : MultiplyDims(n, count),
          open};
}

void RegisterSequenceDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(kernels, {"TakeDataset"}, Take);
  AddDatasetKernel(kernels, {"SkipDataset"}, Skip);
  AddDatasetKernel(kernels, {"RepeatDataset"}, RepeatInput);
  AddDatasetKernel(kernels, {"ConcatenateDataset"}, Concatenate);
  AddDatasetKernel(kernels, {"ZipDataset"}, Zip);
  AddDatasetKernel(kernels, {"ShardDataset"}, Shard);
  AddDatasetKernel(kernels, {"AssertCardinalityDataset"}, AssertCardinality);
  AddDatasetKernel(kernels, {"PrefetchDataset"}, Prefetch);
  AddDatasetKernel(kernels, {"CacheDataset", "CacheDatasetV2"}, Cache);
  AddDatasetKernel(kernels, {"UniqueDataset", "ExperimentalUniqueDataset"}, Unique);
  AddDatasetKernel(kernels, {"IgnoreErrorsDataset", "ExperimentalIgnoreErrorsDataset"},
                   IgnoreErrors);
  AddDatasetKernel(kernels, {"DirectedInterleaveDataset", "ExperimentalDirectedInterleaveDataset"},
                   DirectedInterleave);
}

}  // namespace runnel

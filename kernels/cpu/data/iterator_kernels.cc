#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/execution/resource_table.h"
#include "framework/tensor/variant.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/data/waiting.h"
#include "kernels/cpu/lookup/hash_table.h"

namespace runnel {

// The ops that consume datasets.
namespace {

// What the handle of an iterator refers to. Thread-safe.
class IteratorResource final : public Object {
 public:
  explicit IteratorResource(const KernelContext& c)
      : types_(c.attr("output_types")), shapes_(c.attr("output_shapes")) {}

  // Fails unless the iterator's elements may have these dtypes and shapes. Either may be left out.
  absl::Status CheckDeclared(const AttrValue& types, const AttrValue& shapes) const {
    const auto fits = [](const Shape& a, const Shape& b) { return Compatible(a, b); };
    if ((types.types().empty() || types == types_) &&
        (shapes.shapes().empty() || std::ranges::equal(shapes.shapes(), shapes_.shapes(), fits)))
      return absl::OkStatus();
    return InvalidArgument("the iterator's elements are %s of shapes %s, and not %s of shapes %s",
                           types_.ToString(), shapes_.ToString(), types.ToString(),
                           shapes.ToString());
  }

  // Starts over with the dataset that `source` gives, unless `only_once` and it has started before.
  absl::Status Start(RunContext& run, bool only_once,
                     absl::FunctionRef<absl::StatusOr<Tensor>()> source) {
    return turnstile_.Pass(run.limits, [&]() -> absl::Status {
      if (only_once && pass_.has_value()) return absl::OkStatus();
      ASSIGN_OR_RETURN(const Tensor tensor, source());
      ASSIGN_OR_RETURN(const DatasetRef dataset, DatasetOf(tensor));
      RETURN_IF_ERROR(CheckDeclared(dataset->types, dataset->shapes));
      pass_ = StartPass(*dataset);
      return absl::OkStatus();
    });
  }

  absl::StatusOr<bool> Next(RunContext& run, Element& element) {
    bool has_element = false;
    RETURN_IF_ERROR(turnstile_.Pass(run.limits, [&]() -> absl::Status {
      if (!pass_.has_value())
        return FailedPrecondition("the iterator has not been initialized; run its initializer");
      ASSIGN_OR_RETURN(has_element, pass_->Next(run, element));
      return absl::OkStatus();
    }));
    return has_element;
  }

 private:
  const AttrValue types_, shapes_;
  Turnstile turnstile_;
  std::optional<Iterator> pass_;  // The turnstile guards it.
};

absl::StatusOr<std::shared_ptr<IteratorResource>> IteratorOf(const Tensor& handle) {
  return ResourceOf<IteratorResource>(handle, "iterator");
}

absl::Status AnonymousIterator(KernelContext& c) {
  *c.output(0).data<ObjectRef>() = std::make_shared<IteratorResource>(c);
  if (c.num_outputs() > 1) Clear(c.output(1));
  return absl::OkStatus();
}

absl::Status NamedIterator(KernelContext& c) {
  RETURN_IF_ERROR(OpenNamedResource(
      c, "iterator ", [&] { return ObjectRef(std::make_shared<IteratorResource>(c)); }));
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.output(0)));
  return iterator->CheckDeclared(c.attr("output_types"), c.attr("output_shapes"));
}

absl::Status OneShotIterator(KernelContext& c, const StoredFunctions& functions) {
  RETURN_IF_ERROR(NamedIterator(c));
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.output(0)));
  return iterator->Start(c.run(), /*only_once=*/true, [&] {
    return Closure{functions[0], {}}.CallForScalar(c.run(), {}, DataType::kVariant);
  });
}

absl::Status MakeIterator(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.input(1)));
  return iterator->Start(c.run(), /*only_once=*/false, [&] { return c.input(0); });
}

absl::Status CheckAgainstAttrs(const KernelContext& c, const Element& element) {
  return CheckElement(element, c.attr("output_types").types(), c.attr("output_shapes").shapes());
}

absl::Status SetOutputs(KernelContext& c, Element& element) {
  RETURN_IF_ERROR(CheckAgainstAttrs(c, element));
  for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(element[i]);
  return absl::OkStatus();
}

absl::Status GetNext(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.input(0)));
  Element element;
  ASSIGN_OR_RETURN(const bool has_element, iterator->Next(c.run(), element));
  // Hosts look for TensorFlow's words.
  return has_element ? SetOutputs(c, element) : absl::OutOfRangeError("End of sequence");
}

absl::Status GetNextAsOptional(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.input(0)));
  Element element;
  const auto optional = std::make_shared<Optional>();
  ASSIGN_OR_RETURN(optional->has_value, iterator->Next(c.run(), element));
  if (optional->has_value) {
    RETURN_IF_ERROR(CheckAgainstAttrs(c, element));
    optional->tensors = std::move(element);
  }
  *c.output(0).data<ObjectRef>() = optional;
  return absl::OkStatus();
}

// The strings that stand for a session's iterators, so that a host can feed its choice of one.
class StringHandles final : public Object {
 public:
  static std::shared_ptr<StringHandles> Of(RunContext& run) {
    return std::static_pointer_cast<StringHandles>(
        NamedSlot(run, "string handles")->GetOrCreate([] {
          return std::make_shared<StringHandles>();
        }));
  }

  std::string NameOf(const ObjectRef& iterator) {
    const absl::MutexLock lock(mutex_);
    std::erase_if(iterators_, [](const auto& entry) { return entry.second.expired(); });
    for (const auto& [name, known] : iterators_) {
      if (known.lock() == iterator) return name;
    }
    return iterators_.emplace(absl::StrCat("iterator ", ++count_), iterator).first->first;
  }

  ObjectRef Find(const std::string& name) {
    const absl::MutexLock lock(mutex_);
    const auto found = iterators_.find(name);
    return found == iterators_.end() ? nullptr : found->second.lock();
  }

 private:
  absl::Mutex mutex_;
  std::map<std::string, std::weak_ptr<Object>> iterators_ ABSL_GUARDED_BY(mutex_);
  int64_t count_ ABSL_GUARDED_BY(mutex_) = 0;
};

absl::Status ToStringHandle(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto iterator, IteratorOf(c.input(0)));
  *c.output(0).data<std::string>() = StringHandles::Of(c.run())->NameOf(iterator);
  return absl::OkStatus();
}

absl::Status FromStringHandle(KernelContext& c) {
  const ObjectRef iterator = StringHandles::Of(c.run())->Find(c.input(0).scalar<std::string>());
  if (iterator == nullptr)
    return InvalidArgument("string_handle is not that of any iterator of this session");
  *c.output(0).data<ObjectRef>() = iterator;
  return static_cast<const IteratorResource&>(*iterator).CheckDeclared(c.attr("output_types"),
                                                                       c.attr("output_shapes"));
}

absl::Status ToSingleElement(KernelContext& c) {
  ASSIGN_OR_RETURN(const DatasetRef dataset, DatasetOf(c.input(0)));
  ElementBuffer elements;
  // In TensorFlow this one consumer lets seeded random ops go on from where its last run left them.
  RETURN_IF_ERROR(dataset->open().Fill(c.run(), 2, elements));
  if (elements.size() != 1)
    return InvalidArgument("the dataset %s",
                           elements.empty() ? "was empty" : "had more than one element");
  return SetOutputs(c, elements[0]);
}

// A reduction is a dataset of one element, so that its function's random ops belong to the pass.
absl::Status Reduce(KernelContext& c, const StoredFunctions& functions) {
  ASSIGN_OR_RETURN(const DatasetRef input, DatasetOf(c.input(0)));
  const int state_end = 1 + static_cast<int>(c.attr("Tstate").types().size());
  Element state;
  Closure function = {functions[0], {}};
  for (int i = 1; i < c.num_inputs(); ++i)
    (i < state_end ? state : function.captured).push_back(c.TakeInput(i));

  Dataset reduction;
  reduction.is_seeded = input->is_seeded || functions[0]->is_seeded();
  reduction.open = [&] {
    return Iterator([&](RunContext& run, Element& element) -> absl::StatusOr<bool> {
      for (Iterator source = input->open();;) {
        ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
        if (!has_element) return false;
        std::ranges::move(element, std::back_inserter(state));
        RETURN_IF_ERROR(function.Call(run, state));
      }
    });
  };
  Element element;
  RETURN_IF_ERROR(StartPass(reduction).Next(c.run(), element).status());
  return SetOutputs(c, state);
}

absl::Status Cardinality(KernelContext& c) {
  ASSIGN_OR_RETURN(const DatasetRef dataset, DatasetOf(c.input(0)));
  *c.output(0).data<int64_t>() = dataset->cardinality;
  return absl::OkStatus();
}

absl::Status InitializeTable(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto table, ResourceOf<StaticHashTable>(c.input(0), "table"));
  ASSIGN_OR_RETURN(const DatasetRef dataset, DatasetOf(c.input(1)));
  const std::array types = {table->type().key_dtype, table->type().value_dtype};
  ElementBuffer entries;
  RETURN_IF_ERROR(StartPass(*dataset).Fill(c.run(), std::numeric_limits<int64_t>::max(), entries));
  if (entries.empty()) return absl::OutOfRangeError("the dataset of a table's entries is empty");
  RETURN_IF_ERROR(CheckElement(entries[0], types, {{Shape(), Shape()}}));
  ASSIGN_OR_RETURN(const Element columns, Stack(entries, c.buffers()));
  return table->Import({columns[0], columns[1]});
}

}  // namespace

void RegisterIteratorKernels(KernelRegistry& kernels) {
  for (const char* op : {"AnonymousIterator", "AnonymousIteratorV2", "AnonymousIteratorV3"})
    kernels.Add(op, AnonymousIterator);
  for (const char* op : {"Iterator", "IteratorV2"})
    kernels.Add(op, NamedIterator, Outputs::kSetByKernel);
  AddKernelWithFunctions(kernels, "OneShotIterator", OneShotIterator);
  kernels.Add("MakeIterator", MakeIterator);
  for (const char* op : {"IteratorGetNext", "IteratorGetNextSync"})
    kernels.Add(op, GetNext, Outputs::kSetByKernel);
  kernels.Add("IteratorGetNextAsOptional", GetNextAsOptional);
  kernels.Add("IteratorToStringHandle", ToStringHandle);
  for (const char* op : {"IteratorFromStringHandle", "IteratorFromStringHandleV2"})
    kernels.Add(op, FromStringHandle);

  kernels.Add("DatasetToSingleElement", ToSingleElement, Outputs::kSetByKernel);
  AddKernelWithFunctions(kernels, "ReduceDataset", Reduce);
  for (const char* op : {"DatasetCardinality", "ExperimentalDatasetCardinality"})
    kernels.Add(op, Cardinality);
  kernels.Add("InitializeTableFromDataset", InitializeTable);
}

}  // namespace runnel

#include "kernels/cpu/data/dataset.h"

#include <algorithm>

#include "common_runtime/threads/machine.h"
#include "framework/base/errors.h"
#include "framework/execution/resource_table.h"
#include "framework/tensor/variant.h"

namespace runnel {
namespace {

// Opening, stepping and freeing a dataset all recurse through those that it is made from.
constexpr int kMaxDepth = 1000;

// One level of calls of Next, which functions that return datasets can nest without end.
class StepLevel {
 public:
  StepLevel() { ++depth_; }
  StepLevel(const StepLevel&) = delete;
  StepLevel& operator=(const StepLevel&) = delete;
  ~StepLevel() { --depth_; }

  static absl::Status Check() {
    // A deep step must leave room to plan a function.
    constexpr int kShallow = 16;
    constexpr size_t kStackReserve = size_t{128} << 10;
    if (depth_ < kShallow || (depth_ <= 2 * kMaxDepth && StackLeft() >= kStackReserve))
      return absl::OkStatus();
    return ResourceExhausted(
        "iterators are nested %d deep, which is more than Runnel or the thread's stack allows",
        depth_);
  }

 private:
  static inline thread_local int depth_ = 0;
};

}  // namespace

bool IsFaultOfElement(const absl::Status& status) {
  return !absl::IsUnimplemented(status) && !absl::IsPermissionDenied(status) &&
         !absl::IsResourceExhausted(status) && !absl::IsCancelled(status) &&
         !absl::IsDeadlineExceeded(status);
}

Stepped Iterator::Next(RunContext& run, Element& element) {
  for (Tensor& tensor : element) run.buffers->Release(tensor);
  element.clear();
  if (has_ended()) return false;
  RETURN_IF_ERROR(run.limits.Check());
  const StepLevel level;
  RETURN_IF_ERROR(StepLevel::Check());
  const absl::StatusOr<bool> has_element = step_(run, element);
  if (has_element.ok() && !*has_element) step_ = nullptr;
  return has_element;
}

absl::Status Iterator::Fill(RunContext& run, int64_t size, ElementBuffer& buffer) {
  while (buffer.size() < size) {
    Element element;
    ASSIGN_OR_RETURN(const bool has_element, Next(run, element));
    if (!has_element) break;
    RETURN_IF_ERROR(buffer.PushBack(std::move(element)));
  }
  return absl::OkStatus();
}

absl::Status Dataset::NoteContents(const Tensor& tensor) {
  if (tensor.dtype() != DataType::kVariant) return absl::OkStatus();
  const NestingLevel level;
  RETURN_IF_ERROR(level.Check());
  for (const ObjectRef& object : tensor.flat<ObjectRef>()) {
    if (const auto* inner = dynamic_cast<const Dataset*>(object.get())) {
      depth = std::max(depth, inner->depth + 1);
      is_seeded |= inner->is_seeded;
    } else if (const auto* variant = dynamic_cast<const Variant*>(object.get())) {
      for (const Tensor& part : variant->tensors) RETURN_IF_ERROR(NoteContents(part));
    }
  }
  if (depth <= kMaxDepth) return absl::OkStatus();
  return ResourceExhausted("a dataset is a chain of more than %d others; flat_map can join many",
                           kMaxDepth);
}

absl::StatusOr<DatasetRef> DatasetOf(const Tensor& tensor) {
  DatasetRef dataset = tensor.dtype() == DataType::kVariant && tensor.rank() == 0
                           ? std::dynamic_pointer_cast<const Dataset>(tensor.scalar<ObjectRef>())
                           : nullptr;
  if (dataset == nullptr) return InvalidArgument("a tensor %s is not a dataset", tensor.Describe());
  return dataset;
}

absl::Status Closure::Call(RunContext& run, Element& tensors) const {
  tensors.insert(tensors.end(), captured.begin(), captured.end());
  return function->Call(run, tensors);
}

absl::StatusOr<Tensor> Closure::CallForScalar(RunContext& run, Element arguments,
                                              DataType dtype) const {
  RETURN_IF_ERROR(Call(run, arguments));
  if (arguments.size() != 1 || arguments[0].dtype() != dtype || arguments[0].size() != 1)
    return InvalidArgument("the dataset's function must return one scalar of %v", dtype);
  return std::move(arguments[0]);
}

absl::StatusOr<Iterator> Closure::CallAndOpen(RunContext& run, Element arguments) const {
  ASSIGN_OR_RETURN(const Tensor result,
                   CallForScalar(run, std::move(arguments), DataType::kVariant));
  ASSIGN_OR_RETURN(const DatasetRef dataset, DatasetOf(result));
  return dataset->open();
}

absl::StatusOr<Tensor> DatasetOfElements(ElementBuffer elements) {
  const auto dataset = std::make_shared<Dataset>();
  for (const Element& element : elements) {
    for (const Tensor& component : element) RETURN_IF_ERROR(dataset->NoteContents(component));
  }
  dataset->cardinality = elements.size();
  dataset->open = [held = std::make_shared<const ElementBuffer>(std::move(elements))] {
    return IterateOver(held);
  };
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(DataType::kVariant, {}));
  *tensor.data<ObjectRef>() = dataset;
  return tensor;
}

Iterator IterateOver(std::shared_ptr<const ElementBuffer> elements) {
  return Iterator([elements = std::move(elements), next = int64_t{0}](RunContext& /*run*/,
                                                                      Element& element) mutable {
    if (next == elements->size()) return false;
    element = (*elements)[next++];
    return true;
  });
}

Iterator StartPass(const Dataset& dataset) {
  if (!dataset.is_seeded) return dataset.open();
  return Iterator([input = dataset.open(), resources = std::unique_ptr<ResourceTable>()](
                      RunContext& run, Element& element) mutable {
    if (resources == nullptr)
      resources = run.resources->CopyWithout(ResourceTable::Kind::kRandomStream);
    RunContext own = run;
    own.resources = resources.get();
    return input.Next(own, element);
  });
}

}  // namespace runnel

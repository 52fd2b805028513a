#ifndef RUNNEL_KERNELS_CPU_DATA_DATASET_H_
#define RUNNEL_KERNELS_CPU_DATA_DATASET_H_

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "framework/execution/run_context.h"
#include "framework/execution/stored_function.h"
#include "framework/graph/attr.h"
#include "kernels/cpu/data/elements.h"

namespace runnel {

// Whether an iterator had another element.
using Stepped = absl::StatusOr<bool>;

// Whether the error belongs to one element, which may be passed over. The others stop the run, or
// are Runnel's refusals of what TensorFlow would do, and to ignore those would lose elements.
bool IsFaultOfElement(const absl::Status& status);

// One pass over a dataset, for one thread at a time. It computes each element when that is asked
// for, on the caller's thread and under the caller's limits.
class Iterator {
 public:
  // Gives false at the end, or else fills the empty element. It may be called again after an error,
  // and then goes on with the next element.
  using Step = absl::AnyInvocable<Stepped(RunContext&, Element&)>;

  // An iterator that has ended.
  Iterator() = default;
  explicit Iterator(Step step) : step_(std::move(step)) {}

  // As Step. At the end it frees its state, and gives false from then on.
  Stepped Next(RunContext& run, Element& element);
  bool has_ended() const { return step_ == nullptr; }

  // Adds elements to `buffer` until that has `size` or there are no more.
  absl::Status Fill(RunContext& run, int64_t size, ElementBuffer& buffer);

 private:
  Step step_;
};

// The cardinalities that are no counts.
inline constexpr int64_t kInfinite = -1, kUnknownCardinality = -2;

// The elements of a dataset: how many there are, and how to go through them.
struct Sequence {
  int64_t cardinality = kUnknownCardinality;
  std::function<Iterator()> open;
};

// What a variant holds for a dataset. It is immutable, and owns all the tensors that it needs.
struct Dataset final : Object, Sequence {
  // Takes note of any datasets in a tensor that this one holds.
  absl::Status NoteContents(const Tensor& tensor);

  AttrValue types, shapes;  // As the node declared them, if it did.
  int depth = 1;            // Of the datasets that it is made from, and itself.
  bool is_seeded = false;   // One of its functions is, or of theirs.
};

using DatasetRef = std::shared_ptr<const Dataset>;

absl::StatusOr<DatasetRef> DatasetOf(const Tensor& tensor);

// A function and the tensors that it has captured, which follow its other arguments.
struct Closure {
  // Replaces the arguments in `tensors` with the results.
  absl::Status Call(RunContext& run, Element& tensors) const;
  // For a function that returns one scalar of `dtype`.
  absl::StatusOr<Tensor> CallForScalar(RunContext& run, Element arguments, DataType dtype) const;
  // For a function that returns a dataset.
  absl::StatusOr<Iterator> CallAndOpen(RunContext& run, Element arguments) const;

  std::shared_ptr<const StoredFunction> function;
  std::vector<Tensor> captured;
};

// A scalar variant with a dataset of `elements`, which are not empty.
absl::StatusOr<Tensor> DatasetOfElements(ElementBuffer elements);

Iterator IterateOver(std::shared_ptr<const ElementBuffer> elements);

// For the op that consumes a dataset. As in TensorFlow, each such pass starts the seeded random ops
// in the dataset's functions afresh.
Iterator StartPass(const Dataset& dataset);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_DATASET_H_

#ifndef RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/tensor.h"

namespace runnel {

// Holds the forms of a session's weights: packed, transformed, or on a GPU. All the session's
// plans, kernels and compiled code ask it for them, and so share one copy of each. A weight and its
// forms go once nothing but the store refers to the weight. Thread-safe.
class WeightStore {
 public:
  // Other shapes of input may want other forms, so a weight keeps this many that nothing is using.
  static constexpr size_t kMaxIdleForms = 3;

  // Returns the form of `weight` that `make` gives, and calls that only if the store lacks the
  // form. Anyone who gives the same `name` for the same elements gets this result, so the name must
  // say everything else that `make` depends on. Nothing is kept for a borrowed weight.
  absl::StatusOr<Tensor> GetForm(const Tensor& weight, std::string_view name,
                                 absl::FunctionRef<absl::StatusOr<Tensor>()> make);

  // Returns an equal tensor, which shares its memory with any equal one that has come here before.
  // A small tensor, or one that is not plain, comes back as it is.
  Tensor Deduplicate(const Tensor& weight);

  // Frees the weights and the forms that nothing else refers to.
  void DropUnused();

 private:
  struct Form {
    std::string name;
    Tensor value;
  };
  struct Entry {
    // While the store shares a buffer, nothing can overwrite it, or allocate another at its
    // address.
    Tensor weight;
    std::mutex mutex;  // Guards the forms, and is held while one is made.
    // These are listed by the view of the buffer that they are made from, the oldest first.
    std::map<std::pair<const void*, DataType>, std::vector<Form>> forms;
  };

  // The caller of these holds `mutex_`.
  Entry& EntryOf(const Tensor& weight);
  void DropOrphans();

  std::mutex mutex_;  // Guards the rest.
  std::map<const Buffer*, Entry> entries_;
  std::multimap<size_t, const Buffer*> by_fingerprint_;
  size_t bytes_since_sweep_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_

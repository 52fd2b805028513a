#ifndef RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/weights/weight.h"

namespace runnel {

class CodeCache;

// A WeightStore deduplicates the weights of a session. Variables, plans, kernels and compiled code
// all get their weights through it, and so share the weights and their forms. A weight is freed
// when its last user releases it. All methods are thread-safe.
class WeightStore {
 public:
  explicit WeightStore(std::shared_ptr<CodeCache> cache = nullptr) : cache_(std::move(cache)) {}
  // A weight may outlive the session, as part of a graph, but its copy on the session's GPU cannot.
  ~WeightStore() { DropIdleForms(); }

  // Returns the stored weight that equals `weight`. If there is none, stores and returns `weight`
  // itself.
  std::shared_ptr<Weight> Intern(std::shared_ptr<Weight> weight);

  void DropIdleForms();
  WeightBytes bytes();

 private:
  std::vector<std::shared_ptr<Weight>> Weights();

  const std::shared_ptr<CodeCache> cache_;
  absl::Mutex mutex_;
  std::multimap<size_t, std::weak_ptr<Weight>> by_fingerprint_ ABSL_GUARDED_BY(mutex_);
  size_t size_after_sweep_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_STORE_H_

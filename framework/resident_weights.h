#ifndef RUNNEL_FRAMEWORK_RESIDENT_WEIGHTS_H_
#define RUNNEL_FRAMEWORK_RESIDENT_WEIGHTS_H_

#include <map>
#include <mutex>
#include <utility>

#include "absl/status/statusor.h"
#include "framework/tensor.h"

namespace runnel {

class Stream;

// The device's copies of a session's constants and variables, shared by all its plans and threads.
// A copy lasts for as long as anything else holds the original. Thread-safe.
class ResidentWeights {
 public:
  // `weights` is plain, and not borrowed. Any stream may use the result.
  absl::StatusOr<Tensor> Get(const Tensor& weights, Stream& stream);
  // Frees the copies that no plan holds.
  void DropUnused();

 private:
  struct Copies {
    Tensor original;  // While it is shared, nothing overwrites it.
    std::map<std::pair<const void*, size_t>, Tensor> by_extent;
  };

  std::mutex mutex_;
  std::map<const Buffer*, Copies> copies_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_RESIDENT_WEIGHTS_H_

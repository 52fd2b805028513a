#ifndef RUNNEL_FRAMEWORK_WEIGHTS_CACHED_WEIGHT_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_CACHED_WEIGHT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "framework/tensor/tensor.h"
#include "framework/weights/stored_elements.h"

namespace runnel {

class CodeCache;

// A CachedWeight finds and writes one weight's entries in a code cache. The entry of the elements
// is found by a checksum and then compared in full, so no other weight can be mistaken for this
// one. The entries of the weight's other forms are keyed by a random number, which is drawn when
// the cache first gets the elements.
class CachedWeight {
 public:
  // `plain` holds the weight's elements in row-major order.
  CachedWeight(std::shared_ptr<CodeCache> cache, const Tensor& plain);

  // Returns the mapped elements, in whichever arrangement the cache has them.
  std::optional<StoredElements> Find(const StoredElements& own);
  // Returns the mapped elements in the arrangement of `own`, and first writes them to the cache if
  // it lacks them.
  std::optional<StoredElements> Share(const StoredElements& own);
  // Returns whether Find or Share has succeeded. Until then, no other form is found or written.
  bool is_shared() const { return identity_.has_value(); }

  std::optional<Tensor> FindForm(std::string_view name) const;
  // Returns the mapped copy, or `form` itself if it cannot be written.
  Tensor ShareForm(std::string_view name, const Tensor& form) const;

 private:
  std::string KeyOfForm(std::string_view name) const;

  const std::shared_ptr<CodeCache> cache_;
  const std::string key_;
  std::optional<uint64_t> identity_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_CACHED_WEIGHT_H_

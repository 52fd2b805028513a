#ifndef RUNNEL_KERNELS_CPU_STRINGS_LAST_COMPILED_H_
#define RUNNEL_KERNELS_CPU_STRINGS_LAST_COMPILED_H_

#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace runnel {

// Keeps what was made of the last pattern, since a kernel's pattern is nearly always a constant.
// Thread-safe.
template <typename Compiled>
class LastCompiled {
 public:
  // `more` are further arguments of the constructor, which must not vary between calls.
  template <typename... More>
  std::shared_ptr<const Compiled> Get(const std::string& pattern, More... more) {
    const absl::MutexLock lock(mutex_);
    if (compiled_ == nullptr || pattern_ != pattern) {
      compiled_ = std::make_shared<Compiled>(pattern, more...);
      pattern_ = pattern;
    }
    return compiled_;
  }

 private:
  absl::Mutex mutex_;
  std::string pattern_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Compiled> compiled_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_LAST_COMPILED_H_

#ifndef RUNNEL_FRAMEWORK_WEIGHTS_CODE_CACHE_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_CODE_CACHE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A CodeCache is the folder that RUNNEL_CODE_CACHE names. It keeps compiled code and the forms of
// weights between processes, in one file for each entry. Any number of threads and processes may
// share it.
//
// Each file holds its whole key and a checksum, so an entry that is damaged, or whose file name
// collides with another key's, reads as absent. Only the build of Runnel that wrote an entry finds
// it. Find and Add never fail: a full or read-only disk just leaves entries absent.
class CodeCache {
 public:
  static constexpr int64_t kDefaultMaxBytes = int64_t{16} << 30;

  struct Entry {
    std::string note;
    // `elements` is a vector that maps the file, so all processes share its memory. A write to it
    // stays private to the process.
    Tensor elements;
  };

  // Makes the folder if it is missing, and returns null if that is impossible. A folder that other
  // users can write to is an error, since its code would run in this process.
  static absl::StatusOr<std::shared_ptr<CodeCache>> Open(const std::string& folder,
                                                         int64_t max_bytes = kDefaultMaxBytes);
  CodeCache(const CodeCache&) = delete;
  CodeCache& operator=(const CodeCache&) = delete;
  ~CodeCache();

  std::optional<Entry> Find(std::string_view key) const;
  // Atomically adds or replaces the entry with that key. `elements` has a plain dtype or no value.
  // Once the folder exceeds its limit, the least recently used entries are deleted.
  void Add(std::string_view key, std::string_view note, const Tensor& elements = {});

 private:
  CodeCache(int folder, int64_t max_bytes) : folder_(folder), max_bytes_(max_bytes) {}

  void MakeRoom(int64_t bytes);

  // The folder is held by a file descriptor, so that a later rename cannot put another folder in
  // its place.
  const int folder_;
  const int64_t max_bytes_;
  absl::Mutex mutex_;
  // This process may write this many more bytes before it must measure the folder again.
  int64_t allowance_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_CODE_CACHE_H_

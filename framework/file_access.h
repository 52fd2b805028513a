#ifndef RUNNEL_FRAMEWORK_FILE_ACCESS_H_
#define RUNNEL_FRAMEWORK_FILE_ACCESS_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// A path as TensorFlow takes it, which may be a file:// URI, as the system takes it. Any other
// scheme is UNIMPLEMENTED.
absl::StatusOr<std::string> LocalPath(std::string_view path);

// The files that a session's ops may touch. A path must lie in one of these folders both as it is
// spelled and once its links are followed.
struct FileAccess {
  // Each returns the local path, or PERMISSION_DENIED, with the remedy, for one that is not
  // allowed.
  absl::StatusOr<std::string> ForReading(std::string_view path) const;
  absl::StatusOr<std::string> ForWriting(std::string_view path) const;

  std::string model_folder = {};  // May be read.
  // Where saved_model.pb really is. Model caches and build tools make a folder of links to another.
  std::string linked_folder = {};
  // The files in a cache that the model's own assets and checkpoint are links to. They may be read
  // through those links.
  std::set<std::string> cached_files = {};
  std::string allowed_folder = {};  // May be read and written.
  bool is_unrestricted = false;     // The host itself runs the op.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_FILE_ACCESS_H_

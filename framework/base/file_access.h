#ifndef RUNNEL_FRAMEWORK_BASE_FILE_ACCESS_H_
#define RUNNEL_FRAMEWORK_BASE_FILE_ACCESS_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// Converts a path in TensorFlow's notation, which may be a file:// URI, to a local path. Any other
// URI scheme is UNIMPLEMENTED.
absl::StatusOr<std::string> LocalPath(std::string_view path);

// A FileAccess says which files a session's ops may touch. A path must lie in one of its folders,
// both as it is spelled and after its symbolic links are resolved.
struct FileAccess {
  // ForReading and ForWriting return the local path. For a path that is not allowed they return
  // PERMISSION_DENIED, with the remedy in the message.
  absl::StatusOr<std::string> ForReading(std::string_view path) const;
  absl::StatusOr<std::string> ForWriting(std::string_view path) const;

  std::string model_folder = {};  // Ops may read this folder.
  // `linked_folder` is where saved_model.pb really lies, since model caches and build tools make a
  // model's folder out of links to another folder.
  std::string linked_folder = {};
  // `cached_files` are the targets, in a cache, of the model's own assets and checkpoint. Ops may
  // read them through those links.
  std::set<std::string> cached_files = {};
  std::string allowed_folder = {};  // Ops may read and write this folder.
  bool is_unrestricted = false;     // An op that the host program runs eagerly may touch any file.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_BASE_FILE_ACCESS_H_

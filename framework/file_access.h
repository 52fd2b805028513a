#ifndef RUNNEL_FRAMEWORK_FILE_ACCESS_H_
#define RUNNEL_FRAMEWORK_FILE_ACCESS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace runnel {

// The files that a session's ops may touch. A path must lie in one of these folders both as it is
// spelled and once its links are followed.
struct FileAccess {
  // Each returns PERMISSION_DENIED, with the remedy, for a path that is not allowed.
  absl::Status CheckRead(std::string_view path) const;
  absl::Status CheckWrite(std::string_view path) const;

  std::string model_folder = {};  // May be read.
  // Where saved_model.pb really is. Model caches and build tools make a folder of links to another.
  std::string linked_folder = {};
  std::string allowed_folder = {};  // May be read and written.
  bool is_unrestricted = false;     // The host itself runs the op.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_FILE_ACCESS_H_

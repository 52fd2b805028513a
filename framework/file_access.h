#ifndef RUNNEL_FRAMEWORK_FILE_ACCESS_H_
#define RUNNEL_FRAMEWORK_FILE_ACCESS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace runnel {

// The files that a session's ops may touch. Paths are judged by their text, so a link that the host
// has put inside a folder is followed: model caches and build tools lay out files that way.
struct FileAccess {
  // Each returns PERMISSION_DENIED, with the remedy, for a path that is not allowed.
  absl::Status CheckRead(std::string_view path) const;
  absl::Status CheckWrite(std::string_view path) const;

  std::string model_folder = {};    // May be read.
  std::string allowed_folder = {};  // May be read and written.
  bool is_unrestricted = false;     // The host itself runs the op.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_FILE_ACCESS_H_

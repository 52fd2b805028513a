#include "framework/file_access.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace runnel {

namespace {

// The names on the way from the root to `path`.
std::vector<std::string> Components(std::string_view path) {
  std::string absolute(path);
  if (!path.starts_with('/')) {
    const std::unique_ptr<char, decltype(&std::free)> current(getcwd(nullptr, 0), std::free);
    absolute = absl::StrCat(current == nullptr ? "<unreachable>" : current.get(), "/", path);
  }
  std::vector<std::string> names = absl::StrSplit(absolute, '/', absl::SkipEmpty());
  std::erase(names, ".");
  return names;
}

bool IsInside(std::string_view path, std::string_view folder) {
  if (folder.empty() || path.find('\0') != std::string_view::npos) return false;
  const std::vector<std::string> inner = Components(path), outer = Components(folder);
  const auto [rest, unmatched] = std::ranges::mismatch(inner, outer);
  return unmatched == outer.end() && std::find(rest, inner.end(), "..") == inner.end();
}

absl::Status Denied(std::string_view verb, std::string_view path) {
  return absl::PermissionDeniedError(
      absl::StrCat("a graph may not ", verb, " '", path,
                   "'; to allow it, set RUNNEL_ALLOWED_FOLDER to its folder"));
}

}  // namespace

absl::Status FileAccess::CheckRead(std::string_view path) const {
  const bool allowed =
      is_unrestricted || IsInside(path, model_folder) || IsInside(path, allowed_folder);
  return allowed ? absl::OkStatus() : Denied("read", path);
}

absl::Status FileAccess::CheckWrite(std::string_view path) const {
  return is_unrestricted || IsInside(path, allowed_folder) ? absl::OkStatus()
                                                           : Denied("write", path);
}

}  // namespace runnel

#include "framework/base/file_access.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

// Returns the path components from the root down to `path`.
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

// Returns `path` with its symbolic links resolved, or an empty string if they cannot be.
std::string WithoutLinks(std::string_view path) {
  std::error_code error;
  return path.empty()
             ? ""
             : std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error)
                   .string();
}

absl::Status Check(std::string_view verb, std::string_view path,
                   std::initializer_list<std::string_view> folders,
                   const std::set<std::string>& link_targets) {
  const auto denied = [&](std::string_view reason) {
    return absl::PermissionDeniedError(
        absl::StrCat("a graph may not ", verb, " '", path, "'", reason,
                     "; to allow it, set RUNNEL_ALLOWED_FOLDER to its folder"));
  };
  if (std::ranges::none_of(folders, [&](auto folder) { return IsInside(path, folder); }))
    return denied("");
  const std::string real = WithoutLinks(path);
  if (real.empty()) return denied(", whose links cannot be followed");
  if (!link_targets.contains(real) && std::ranges::none_of(folders, [&](auto folder) {
        return IsInside(real, WithoutLinks(folder));
      }))
    return denied(absl::StrCat(", which is a link to '", real, "'"));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> LocalPath(std::string_view path) {
  const size_t end = path.find("://");
  const std::string_view scheme = path.substr(0, end);
  const auto is_of_scheme = [](char c) { return absl::ascii_isalnum(c) || c == '.'; };
  if (end == std::string_view::npos || end == 0 || !absl::ascii_isalpha(scheme[0]) ||
      !std::ranges::all_of(scheme, is_of_scheme))
    return std::string(path);
  if (scheme != "file") {
    return Unimplemented("'%s' has the scheme '%s', but Runnel uses only local files; copy it here",
                         path, scheme);
  }
  // TensorFlow ignores the host's name, and decodes no escapes.
  const size_t start = path.find('/', end + 3);
  return std::string(start == std::string_view::npos ? "" : path.substr(start));
}

absl::StatusOr<std::string> FileAccess::ForReading(std::string_view path) const {
  ASSIGN_OR_RETURN(std::string local, LocalPath(path));
  if (!is_unrestricted)
    RETURN_IF_ERROR(
        Check("read", local, {model_folder, linked_folder, allowed_folder}, cached_files));
  return local;
}

absl::StatusOr<std::string> FileAccess::ForWriting(std::string_view path) const {
  ASSIGN_OR_RETURN(std::string local, LocalPath(path));
  if (!is_unrestricted) RETURN_IF_ERROR(Check("write", local, {allowed_folder}, {}));
  return local;
}

}  // namespace runnel

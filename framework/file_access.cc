#include "framework/file_access.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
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

// Empty if it cannot be told.
std::string WithoutLinks(std::string_view path) {
  std::error_code error;
  return path.empty()
             ? ""
             : std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error)
                   .string();
}

absl::Status Check(std::string_view verb, std::string_view path,
                   std::initializer_list<std::string_view> folders) {
  const auto denied = [&](std::string_view reason) {
    return absl::PermissionDeniedError(
        absl::StrCat("a graph may not ", verb, " '", path, "'", reason,
                     "; to allow it, set RUNNEL_ALLOWED_FOLDER to its folder"));
  };
  if (std::ranges::none_of(folders, [&](auto folder) { return IsInside(path, folder); }))
    return denied("");
  const std::string real = WithoutLinks(path);
  if (real.empty()) return denied(", whose links cannot be followed");
  if (std::ranges::none_of(folders,
                           [&](auto folder) { return IsInside(real, WithoutLinks(folder)); }))
    return denied(absl::StrCat(", which is a link to '", real, "'"));
  return absl::OkStatus();
}

}  // namespace

absl::Status FileAccess::CheckRead(std::string_view path) const {
  return is_unrestricted ? absl::OkStatus()
                         : Check("read", path, {model_folder, linked_folder, allowed_folder});
}

absl::Status FileAccess::CheckWrite(std::string_view path) const {
  return is_unrestricted ? absl::OkStatus() : Check("write", path, {allowed_folder});
}

}  // namespace runnel

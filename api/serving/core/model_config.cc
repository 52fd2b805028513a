#include "api/serving/core/model_config.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

namespace fs = std::filesystem;

// The path with no links, dots or final slash. Empty if the system refuses to say.
fs::path Resolved(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return !folder.empty() &&
         std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
             folder.end();
}

}  // namespace

absl::Status CheckConfigs(const ModelConfigs& configs) {
  std::set<std::string_view> names;
  for (const ModelConfig& config : configs) {
    if (config.name.empty()) return InvalidArgument("a model in the config has no name");
    if (!names.insert(config.name).second)
      return InvalidArgument("Illegal to list model %s multiple times in config list", config.name);
    if (config.base_path.find("://") != std::string::npos) {
      return Unimplemented(
          "model %s is at '%s', but only local folders can be served; mount or copy it",
          config.name, config.base_path);
    }
    if (!config.base_path.starts_with('/') || config.base_path.find('\0') != std::string::npos) {
      return InvalidArgument(
          "Expected model %s to have an absolute path or URI; got base_path()=%s", config.name,
          config.base_path);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFoldersAreNear(const ModelConfigs& requested, const ModelConfigs& configured,
                                 const std::vector<std::string>& more_folders) {
  std::set<fs::path> folders, parents;
  for (const std::string& folder : more_folders) folders.insert(Resolved(folder));
  for (const ModelConfig& config : configured) {
    const fs::path folder = Resolved(config.base_path);
    folders.insert(folder);
    parents.insert(folder.parent_path());
  }
  for (const ModelConfig& config : requested) {
    const fs::path path = Resolved(config.base_path);
    // Dots after a folder that does not exist yet could later lead anywhere.
    const bool has_dots = absl::StrCat(config.base_path, "/").find("/../") != std::string::npos;
    const bool is_near =
        parents.contains(path.parent_path()) ||
        std::ranges::any_of(folders, [&](const auto& folder) { return IsWithin(path, folder); });
    if (path.empty() || has_dots || !is_near) {
      return absl::PermissionDeniedError(absl::StrCat(
          "a request from another host may name only folders beside the configured models, which '",
          config.base_path, "' is not; the server's --reload_folders allows more"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::map<int64_t, std::string>> ListVersions(const std::string& base_path) {
  std::map<int64_t, std::string> versions;
  bool is_saved_model = false;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(base_path, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename(), path = entry->path();
    is_saved_model = is_saved_model || name == "saved_model.pb" || name == "saved_model.pbtxt";
    int64_t version = 0;
    if (!absl::SimpleAtoi(name, &version) || version < 0 || !entry->is_directory(ignored)) continue;
    // Of "7" and "007", the choice must not follow the order of the listing.
    versions[version] = std::max(versions[version], path);
  }
  if (error) return NotFound("Could not find base path %s: %s", base_path, error.message());
  if (versions.empty() && is_saved_model) versions[1] = base_path;
  return versions;
}

uint64_t FingerprintOf(const std::string& folder) {
  uint64_t sum = 0;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (!entry->is_regular_file(ignored)) continue;
    sum += std::hash<std::string>()(
        absl::StrCat(entry->path().string(), "/", entry->file_size(ignored), "/",
                     entry->last_write_time(ignored).time_since_epoch().count()));
  }
  return sum;
}

}  // namespace runnel::serving

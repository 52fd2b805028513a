#include "common_runtime/formats/cache_links.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"

namespace runnel {
namespace {

namespace fs = std::filesystem;

bool IsNamedByHash(const fs::path& file) {
  // An MD5 has 32 digits, of which DVC moves the first two into a folder's name.
  constexpr int kShortestHash = 30;
  const std::string name = file.filename();
  const auto is_digit = [](char letter, bool /*unused*/) { return absl::ascii_isxdigit(letter); };
  return std::search_n(name.begin(), name.end(), kShortestHash, true, is_digit) != name.end();
}

// How many folders the two paths have in common, from the root on.
int64_t SharedDepth(const fs::path& a, const fs::path& b) {
  return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

}  // namespace

std::set<std::string> FindCachedFiles(const std::string& model_file,
                                      std::span<const std::string> files) {
  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(model_file, error).parent_path(), error),
                 real_model = fs::canonical(model_file, error);
  std::set<std::string> cached;
  if (folder.empty() || real_model.empty()) return cached;
  for (const std::string& file : files) {
    const fs::path real = fs::canonical(file, error);
    if (!error &&
        (IsNamedByHash(real) || SharedDepth(real, real_model) > SharedDepth(folder, real_model)))
      cached.insert(real);
  }
  return cached;
}

}  // namespace runnel

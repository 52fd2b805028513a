#include "common_runtime/graph/unique_names.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace runnel {

std::string UniqueNames::ForArgument(std::string_view wanted) {
  std::string name;
  for (const char letter : wanted) {
    if (name.empty() && !absl::ascii_isalpha(letter)) continue;
    name.push_back(absl::ascii_isalnum(letter) ? absl::ascii_tolower(letter) : '_');
  }
  return Claim(name.empty() ? "unknown" : name);
}

std::string UniqueNames::ForNode(std::string_view wanted) {
  std::string name;
  for (const char letter : wanted) {
    const bool may_start = absl::ascii_isalnum(letter) || letter == '.';
    if (name.empty() && !may_start) continue;
    name.push_back(may_start || letter == '/' || letter == '-' ? letter : '_');
  }
  return Claim(name.empty() ? "unknown" : name);
}

std::string UniqueNames::Claim(const std::string& name) {
  std::string candidate = name;
  while (!next_suffix_.try_emplace(candidate, 0).second)
    candidate = absl::StrCat(name, "_", next_suffix_[name]++);
  return candidate;
}

}  // namespace runnel

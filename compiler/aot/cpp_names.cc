#include "compiler/aot/cpp_names.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"

namespace runnel::aot {
namespace {

// Reserved names are C++'s keywords, the lower-case macros of common headers, and the names that
// the generated class uses itself.
bool IsReserved(std::string_view name) {
  constexpr std::string_view kWords =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t"
      " char16_t char32_t class co_await co_return co_yield compl concept const const_cast"
      " consteval constexpr constinit continue decltype default delete do double dynamic_cast"
      " else enum explicit export extern false float for friend goto if inline int long mutable"
      " namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
      " register reinterpret_cast requires return short signed sizeof static static_assert"
      " static_cast struct switch template this thread_local throw true try typedef typeid"
      " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq errno"
      " linux stderr stdin stdout unix Inputs Outputs Run Shapes ";
  return absl::StrContains(kWords, absl::StrCat(" ", name, " "));
}

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitClassName(std::string_view name) {
  std::vector<std::string> parts = absl::StrSplit(name, "::");
  for (const std::string& part : parts) {
    if (part.empty() || !absl::ascii_isalpha(part[0]) ||
        !std::ranges::all_of(part, IsWordCharacter) || IsReserved(part))
      return InvalidArgument("'%s' cannot name a class; write one like space::Name", name);
  }
  return parts;
}

std::vector<std::string> MemberNames(std::span<const std::string> keys) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const std::string& key : keys) {
    // The name is put in lower case, because one with capitals might be a macro.
    std::string stem = absl::AsciiStrToLower(key);
    std::ranges::replace_if(stem, [](char c) { return !IsWordCharacter(c); }, '_');
    if (stem.empty() || !absl::ascii_isalpha(stem[0])) stem.insert(0, "x");
    std::string name = IsReserved(stem) ? stem + "_" : stem;
    for (int suffix = 2; !taken.insert(name).second; ++suffix)
      name = absl::StrCat(stem, "_", suffix);
    names.push_back(name);
  }
  return names;
}

}  // namespace runnel::aot

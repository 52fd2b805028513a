#ifndef RUNNEL_COMPILER_AOT_CPP_NAMES_H_
#define RUNNEL_COMPILER_AOT_CPP_NAMES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace runnel::aot {

// Splits a name such as "space::Name" into its identifiers, and refuses one that C++ would not
// accept.
absl::StatusOr<std::vector<std::string>> SplitClassName(std::string_view name);

// Returns a distinct C++ identifier for each of a signature's keys, as close to the key as
// possible.
std::vector<std::string> MemberNames(std::span<const std::string> keys);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_CPP_NAMES_H_

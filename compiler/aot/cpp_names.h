#ifndef RUNNEL_COMPILER_AOT_CPP_NAMES_H_
#define RUNNEL_COMPILER_AOT_CPP_NAMES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace runnel::aot {

// The identifiers in "space::Name".
absl::StatusOr<std::vector<std::string>> SplitClassName(std::string_view name);

// A different identifier for each key, as like it as C++ allows.
std::vector<std::string> MemberNames(std::span<const std::string> keys);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_CPP_NAMES_H_

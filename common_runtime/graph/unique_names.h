#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace runnel {

// Hands out names that are valid in files and differ from each other.
class UniqueNames {
 public:
  // Returns a name of lower case letters, digits and underscores that starts with a letter.
  std::string ForArgument(std::string_view wanted);
  // Returns a name as near to `wanted` as the rules for nodes allow.
  std::string ForNode(std::string_view wanted);

  // Returns `name` itself, or `name` with a suffix if it is taken.
  std::string Claim(const std::string& name);

 private:
  absl::flat_hash_map<std::string, int> next_suffix_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_

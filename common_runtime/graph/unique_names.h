#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace runnel {

// Hands out names that are valid in files and differ from each other.
class UniqueNames {
 public:
  // Lower case letters, digits and underscores, starting with a letter.
  std::string ForArgument(std::string_view wanted);
  // As near to `wanted` as a node's name may be.
  std::string ForNode(std::string_view wanted);

  // `name` itself, unless it is taken.
  std::string Claim(const std::string& name);

 private:
  absl::flat_hash_map<std::string, int> next_suffix_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_UNIQUE_NAMES_H_

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_API_DEFS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_API_DEFS_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// The ApiDef of each op in a list, which generators of bindings read and amend.
class ApiDefs {
 public:
  // Each op of the binary OpList starts visible, with its own names.
  static absl::StatusOr<ApiDefs> ForOpList(std::string_view bytes);

  // Merges an ApiDefs message in text format into the definitions, ignoring ops that the list
  // lacks.
  absl::Status Amend(std::string_view text);
  // Returns the op's ApiDef in binary format.
  absl::StatusOr<std::string> Find(const std::string& op) const;

 private:
  // The key is the op's name.
  std::map<std::string, std::string> serialized_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_API_DEFS_H_

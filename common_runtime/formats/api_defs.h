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

  // Lays an ApiDefs in text over what is there. It ignores an op that the list lacks.
  absl::Status Amend(std::string_view text);
  // The binary ApiDef.
  absl::StatusOr<std::string> Find(const std::string& op) const;

 private:
  std::map<std::string, std::string> serialized_;  // By op.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_API_DEFS_H_

#include "framework/errors.h"

#include "absl/strings/str_cat.h"

namespace runnel {

absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

}  // namespace runnel

#include "framework/base/errors.h"

#include <new>
#include <stdexcept>

#include "absl/strings/str_cat.h"

namespace runnel {

absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

absl::Status StatusOf(const std::exception& exception) {
  if (const auto* access = dynamic_cast<const absl::BadStatusOrAccess*>(&exception))
    return access->status();
  const bool is_of_size = dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ||
                          dynamic_cast<const std::length_error*>(&exception) != nullptr;
  return is_of_size ? absl::ResourceExhaustedError("out of memory")
                    : absl::InternalError(exception.what());
}

}  // namespace runnel

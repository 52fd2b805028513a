#include "api/engine/guard.h"

#include <exception>

#include "framework/base/errors.h"

namespace runnel {

absl::Status Guard(absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    try {
      return body();
    } catch (const std::exception& exception) {
      return StatusOf(exception);
    }
  } catch (const std::exception&) {
    // There was no memory even for the message.
    return {absl::StatusCode::kResourceExhausted, ""};
  }
}

}  // namespace runnel

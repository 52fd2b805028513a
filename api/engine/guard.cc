#include "api/engine/guard.h"

#include <exception>
#include <new>

namespace runnel {

absl::Status Guard(absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace runnel

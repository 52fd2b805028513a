#include "api/serving/core/byte_budget.h"

#include "framework/base/errors.h"

namespace runnel::serving {

absl::Status ByteBudget::Share::Grow(size_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  if (budget_.used_.fetch_add(bytes, std::memory_order_relaxed) + bytes > budget_.max_bytes_) {
    budget_.used_.fetch_sub(bytes, std::memory_order_relaxed);
    return ResourceExhausted(
        "the request does not fit now in the %d MiB that requests may take; try again later, or "
        "send less",
        budget_.max_bytes_ >> 20);
  }
  bytes_ += bytes;
  return absl::OkStatus();
}

void ByteBudget::Share::Set(size_t bytes) {
  if (bytes != bytes_) budget_.used_.fetch_add(bytes - bytes_, std::memory_order_relaxed);
  bytes_ = bytes;
}

}  // namespace runnel::serving

#include "framework/memory/budget.h"

#include <utility>

#include "framework/base/errors.h"

namespace runnel {
namespace {

thread_local Budget* current_budget = nullptr;
thread_local int current_nesting = 0;

}  // namespace

Budget::Scope::Scope(Budget* budget) : outer_(std::exchange(current_budget, budget)) {}

Budget::Scope::~Scope() { current_budget = outer_; }

std::shared_ptr<Budget> Budget::Open(size_t max_bytes, int max_nesting) {
  return {new Budget(max_bytes, max_nesting), [](Budget* budget) { budget->Return(kOwnersShare); }};
}

Budget* Budget::Current() { return current_budget; }

bool Budget::Take(size_t bytes) {
  size_t balance = balance_.load(std::memory_order_relaxed);
  do {
    if (bytes > max_bytes_ || balance - kOwnersShare + bytes > max_bytes_) return false;
  } while (!balance_.compare_exchange_weak(balance, balance + bytes, std::memory_order_relaxed));
  return true;
}

void Budget::Return(size_t bytes) {
  if (balance_.fetch_sub(bytes, std::memory_order_acq_rel) == bytes) delete this;
}

bool Charge::Set(size_t bytes) {
  if (bytes_ == 0) budget_ = current_budget;
  if (budget_ == nullptr || bytes == bytes_) return true;
  if (bytes < bytes_) {
    budget_->Return(bytes_ - bytes);
  } else if (!budget_->Take(bytes - bytes_)) {
    return false;
  }
  bytes_ = bytes;
  return true;
}

absl::Status NoMemory(std::string_view what) {
  if (current_budget == nullptr) return ResourceExhausted("no memory for %s", what);
  return ResourceExhausted(
      "no memory for %s; the session holds %d MiB, and RUNNEL_MAX_MEMORY_MB allows %d", what,
      current_budget->bytes_in_use() >> 20, current_budget->max_bytes() >> 20);
}

NestingLevel::NestingLevel() : depth_(++current_nesting) {}

NestingLevel::~NestingLevel() { --current_nesting; }

absl::Status NestingLevel::Check() const {
  const int most = current_budget == nullptr ? kDefaultMaxNesting : current_budget->max_nesting();
  if (depth_ <= most) return absl::OkStatus();
  return ResourceExhausted(
      "lists or optionals are nested more than %d deep, which is all that RUNNEL_MAX_NESTING "
      "allows",
      most);
}

}  // namespace runnel

#ifndef RUNNEL_FRAMEWORK_MEMORY_BUDGET_H_
#define RUNNEL_FRAMEWORK_MEMORY_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <string_view>

#include "absl/status/status.h"

namespace runnel {

inline constexpr int kDefaultMaxNesting = 100;

// A Budget limits the memory that a session's values take, and how deeply its variants nest. The
// current budget is thread-local instead of being a parameter, so that no allocation can omit it. A
// thread without a budget has no memory limit.
class Budget {
 public:
  // A Scope makes `budget`, which may be null, the thread's current budget until the scope ends.
  class Scope {
   public:
    explicit Scope(Budget* budget);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Budget* outer_;
  };

  // Creates a budget, which stays alive until both the returned pointer and all of its charges are
  // gone.
  static std::shared_ptr<Budget> Open(size_t max_bytes, int max_nesting);
  static Budget* Current();

  size_t bytes_in_use() const { return balance_.load(std::memory_order_relaxed) - kOwnersShare; }
  size_t max_bytes() const { return max_bytes_; }
  int max_nesting() const { return max_nesting_; }

 private:
  friend class Charge;
  static constexpr size_t kOwnersShare = 1;

  Budget(size_t max_bytes, int max_nesting) : max_bytes_(max_bytes), max_nesting_(max_nesting) {}
  bool Take(size_t bytes);
  void Return(size_t bytes);

  const size_t max_bytes_;
  const int max_nesting_;
  // The balance is the bytes in use plus kOwnersShare, so it doubles as the reference count.
  std::atomic<size_t> balance_ = kOwnersShare;
};

// A Charge counts some bytes against a budget for as long as it lives. It uses the budget of the
// thread that first sets it.
class Charge {
 public:
  Charge() = default;
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { Set(0); }

  // Sets the charge to `bytes`. Returns false, and changes nothing, if the budget lacks the room.
  bool Set(size_t bytes);

 private:
  Budget* budget_ = nullptr;
  size_t bytes_ = 0;
};

// Returns RESOURCE_EXHAUSTED. If the thread has a budget, the message gives the limit and how to
// raise it.
absl::Status NoMemory(std::string_view what);

// A NestingLevel counts one level of recursion into variants that hold variants, so that Check can
// refuse a depth that would overflow the stack.
class NestingLevel {
 public:
  NestingLevel();
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;
  ~NestingLevel();

  absl::Status Check() const;

 private:
  int depth_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_MEMORY_BUDGET_H_

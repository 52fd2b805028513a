#ifndef RUNNEL_FRAMEWORK_BUDGET_H_
#define RUNNEL_FRAMEWORK_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <string_view>

#include "absl/status/status.h"

namespace runnel {

inline constexpr int kDefaultMaxNesting = 100;

// What a session's values may use. It goes with the thread and not with each call, so that no
// allocation can forget it. A thread that has no budget has no limit of memory.
class Budget {
 public:
  // Makes `budget`, which may be null, the thread's own for a while.
  class Scope {
   public:
    explicit Scope(Budget* budget);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Budget* outer_;
  };

  // The budget lasts until its charges have ended too.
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
  std::atomic<size_t> balance_ = kOwnersShare;  // Serves as the count of references.
};

// Memory that counts against the budget of the thread that first set it.
class Charge {
 public:
  Charge() = default;
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { Set(0); }

  // Returns false, and changes nothing, if the budget lacks the room.
  bool Set(size_t bytes);

 private:
  Budget* budget_ = nullptr;
  size_t bytes_ = 0;
};

// RESOURCE_EXHAUSTED, with the limit and its remedy if the thread has a budget.
absl::Status NoMemory(std::string_view what);

// One level of a recursion into variants that hold variants.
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

#endif  // RUNNEL_FRAMEWORK_BUDGET_H_

#ifndef RUNNEL_COMPILER_JIT_TRAFFIC_H_
#define RUNNEL_COMPILER_JIT_TRAFFIC_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace runnel::jit {

// A summary of the sizes with which one version of code has been called, weighted by their time.
class Traffic {
 public:
  using Duration = std::chrono::steady_clock::duration;

  void Add(std::span<const int64_t> symbols, Duration time);

  // Whether the calls are enough, and have taken long enough, to stand for those to come.
  bool Spans(Duration period) const;
  // Returns the values of the symbols that have taken the most time, if that is a good part of the
  // total.
  std::optional<std::vector<int64_t>> Dominant() const;
  // Returns the geometric mean of each symbol, or 0 for one that has always been 0.
  std::vector<int64_t> Mean() const;

 private:
  struct Share {
    std::vector<int64_t> symbols;
    Duration time;
  };

  std::vector<Share> shares_;
  std::vector<double> log_sums_;
  Duration total_{};
  int64_t samples_ = 0;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_TRAFFIC_H_

#include "compiler/jit/traffic.h"

#include <algorithm>
#include <cmath>

namespace runnel::jit {

void Traffic::Add(std::span<const int64_t> symbols, Duration time) {
  // Only this many distinct sizes are tracked. Any that takes a third of the time is very likely to
  // be among them.
  constexpr size_t kMostShares = 32;
  ++samples_;
  total_ += time;
  log_sums_.resize(symbols.size());
  for (size_t i = 0; i < symbols.size(); ++i)
    log_sums_[i] += std::log1p(symbols[i]) * static_cast<double>(time.count());
  const auto share = std::ranges::find_if(
      shares_, [&](const Share& other) { return std::ranges::equal(other.symbols, symbols); });
  if (share != shares_.end()) {
    share->time += time;
  } else if (shares_.size() < kMostShares) {
    shares_.push_back({{symbols.begin(), symbols.end()}, time});
  }
}

bool Traffic::Spans(Duration period) const {
  constexpr int64_t kLeastSamples = 32;
  return samples_ >= kLeastSamples && total_ >= period;
}

std::optional<std::vector<int64_t>> Traffic::Dominant() const {
  const auto most = std::ranges::max_element(shares_, {}, &Share::time);
  if (most == shares_.end() || 3 * most->time < total_) return std::nullopt;
  return most->symbols;
}

std::vector<int64_t> Traffic::Mean() const {
  const auto total = static_cast<double>(std::max(total_, Duration(1)).count());
  std::vector<int64_t> mean;
  for (const double sum : log_sums_) mean.push_back(std::llround(std::expm1(sum / total)));
  return mean;
}

}  // namespace runnel::jit

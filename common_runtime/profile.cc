#include "common_runtime/profile.h"

#include <algorithm>

namespace runnel {

double Profile::Now() const {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - origin_)
      .count();
}

void Profile::BeginStep(const Node& node, int index) {
  open_.push_back({{&node, nullptr, index, static_cast<int>(open_.size()), Now()}, 0});
}

void Profile::BeginCall(const Region& region) {
  open_.push_back({{nullptr, &region, -1, static_cast<int>(open_.size()), Now()}, 0});
}

void Profile::End() {
  auto [span, steps_inside_us] = open_.back();
  span.duration_us = Now() - span.start_us;
  open_.pop_back();
  if (span.node != nullptr) {
    Total& total = totals_[span.node];
    total = {span.node, total.count + 1, total.own_us + span.duration_us - steps_inside_us};
  }
  if (!open_.empty())
    open_.back().steps_inside_us += span.node != nullptr ? span.duration_us : steps_inside_us;
  // The outermost spans end last, and give the others their meaning.
  if (spans_.size() < kMaxSpans || (span.depth <= 1 && spans_.size() < 2 * kMaxSpans))
    spans_.push_back(span);
}

std::vector<Profile::Total> Profile::Totals() const {
  std::vector<Total> totals;
  for (const auto& [node, total] : totals_) totals.push_back(total);
  std::ranges::sort(totals, std::greater<>(), &Total::own_us);
  return totals;
}

}  // namespace runnel

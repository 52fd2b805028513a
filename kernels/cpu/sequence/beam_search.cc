#include "kernels/cpu/sequence/beam_search.h"

#include <algorithm>

namespace runnel {

BeamSearch::BeamSearch(int64_t width)
    : width_(width), prefixes_{{.now = {.blank = 0, .total = 0}}}, beam_{0} {}

auto BeamSearch::Likelier() const {
  return [this](int64_t a, int64_t b) { return prefixes_[a].now.total > prefixes_[b].now.total; };
}

void BeamSearch::Advance(std::span<const double> frame) {
  const std::vector<int64_t> parents = beam_;
  for (const int64_t parent : parents) prefixes_[parent].before = prefixes_[parent].now;
  for (const int64_t parent : parents) Continue(prefixes_[parent], frame);
  std::ranges::make_heap(beam_, Likelier());
  for (const int64_t parent : parents) {
    if (!Admits(prefixes_[parent].before.total)) continue;
    for (int64_t label = 0; label + 1 < std::ssize(frame); ++label)
      Lengthen(parent, label, frame[label]);
  }
  std::ranges::sort_heap(beam_, Likelier());
}

BeamSearch::Path BeamSearch::PathOfRank(int64_t rank) const {
  const Prefix* prefix = &prefixes_[beam_[rank]];
  Path path = {{}, prefix->now.total};
  for (; prefix->parent != kNone; prefix = &prefixes_[prefix->parent])
    path.labels.push_back(prefix->label);
  std::ranges::reverse(path.labels);
  return path;
}

// A prefix stays itself by a blank or by its label again, and its parent may turn into it.
void BeamSearch::Continue(Prefix& prefix, std::span<const double> frame) {
  Likelihood& now = prefix.now;
  if (prefix.parent != kNone) {
    const Prefix& parent = prefixes_[prefix.parent];
    if (parent.is_in_beam()) now.label = LogAdd(now.label, parent.Before(prefix.label));
    now.label += frame[prefix.label];
  }
  now.blank = prefix.before.total + frame.back();
  now.total = LogAdd(now.blank, now.label);
}

void BeamSearch::Lengthen(int64_t parent, int64_t label, double log_probability) {
  const auto known = children_.find({parent, label});
  const bool is_new = known == children_.end();
  const int64_t child = is_new ? std::ssize(prefixes_) : known->second;
  if (!is_new && prefixes_[child].is_in_beam()) return;
  const double total = prefixes_[parent].Before(label) + log_probability;
  if (!Admits(total)) {
    // As in TensorFlow, a prefix that this frame has pushed out is then lengthened no more.
    if (!is_new) prefixes_[child].before = {};
    return;
  }
  if (is_new) {
    prefixes_.push_back({parent, label});
    children_[{parent, label}] = child;
  }
  if (size() == width_) {
    std::ranges::pop_heap(beam_, Likelier());
    prefixes_[beam_.back()].now = {};
    beam_.pop_back();
  }
  prefixes_[child].now = {.label = total, .total = total};
  beam_.push_back(child);
  std::ranges::push_heap(beam_, Likelier());
}

bool BeamSearch::Admits(double total) const {
  return total > kLogZero && (size() < width_ || total > prefixes_[beam_.front()].now.total);
}

}  // namespace runnel

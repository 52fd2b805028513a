#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_NEAREST_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_NEAREST_H_

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace runnel {

struct Neighbor {
  friend bool operator<(const Neighbor& a, const Neighbor& b) {
    return a.distance != b.distance ? a.distance < b.distance : a.index < b.index;
  }

  float distance;
  int32_t index;
};

// Keeps the nearest `count` of the neighbors that it is offered, in constant time for each.
class Nearest {
 public:
  // `count` is positive.
  explicit Nearest(int64_t count) : count_(count) {}

  // No neighbor that is farther will be kept, nor one at a distance of NaN.
  float limit() const { return limit_; }

  void Offer(float distance, int32_t index) {
    if (!(distance <= limit_)) return;
    kept_.push_back({distance, index});
    if (std::ssize(kept_) >= 2 * count_ + 16) Trim();
  }

  // Offers many, which are mostly too far. `index_of` gives the index for a place in `distances`.
  template <typename IndexOf>
  void OfferAll(std::span<const float> distances, IndexOf index_of) {
    constexpr size_t kAtOnce = 16;
    for (size_t first = 0; first < distances.size(); first += kAtOnce) {
      if (first + kAtOnce <= distances.size()) {
        int near = 0;
        for (size_t i = 0; i < kAtOnce; ++i) near |= distances[first + i] <= limit_ ? ~0 : 0;
        if (near == 0) continue;
      }
      for (size_t i = first; i < std::min(first + kAtOnce, distances.size()); ++i)
        Offer(distances[i], index_of(i));
    }
  }

  std::vector<Neighbor> Unsorted() && {
    if (std::ssize(kept_) > count_) Trim();
    return std::move(kept_);
  }

  std::vector<Neighbor> Sorted() && {
    std::vector<Neighbor> neighbors = std::move(*this).Unsorted();
    std::sort(neighbors.begin(), neighbors.end());
    return neighbors;
  }

 private:
  void Trim() {
    std::nth_element(kept_.begin(), kept_.begin() + count_ - 1, kept_.end());
    kept_.resize(count_);
    limit_ = kept_.back().distance;
  }

  int64_t count_;
  float limit_ = std::numeric_limits<float>::infinity();
  std::vector<Neighbor> kept_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_NEAREST_H_

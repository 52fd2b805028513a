#include "kernels/cpu/retrieval/center_panels.h"

#include <algorithm>

#include "framework/platform/dispatch.h"
#include "kernels/cpu/retrieval/points.h"

#pragma clang fp contract(off)

namespace runnel {

namespace {

constexpr int kCentersInPanel = 16, kQueriesAtOnce = 4;

struct MeasurePanel {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* panel, int64_t dimensions, const float* const* queries,
                              const float* squared_norms, float* distances) {
    constexpr int kPanelBytes = kCentersInPanel * sizeof(float);
    Vector<float, kPanelBytes> sums[kQueriesAtOnce];
    for (int i = 0; i < kQueriesAtOnce; ++i)
      sums[i] = LoadVector<kPanelBytes>(panel) + squared_norms[i];
    for (int64_t at = 0; at < dimensions; ++at) {
      const auto values = LoadVector<kPanelBytes>(panel + (at + 1) * kCentersInPanel);
      for (int i = 0; i < kQueriesAtOnce; ++i) sums[i] -= values * queries[i][at];
    }
    for (int i = 0; i < kQueriesAtOnce; ++i) StoreVector(distances + i * kCentersInPanel, sums[i]);
  }
};

}  // namespace

// A squared distance is |c|^2 + |q|^2 - (2 c).q. For a dot product, the norms are left at zero.
CenterPanels::CenterPanels(const Tensor& centers, Metric metric)
    : size_(centers.dim(0)),
      dimensions_(centers.dim(1)),
      metric_(metric),
      panels_(RoundUp(size_, kCentersInPanel) * (dimensions_ + 1)) {
  const bool is_l2 = metric == Metric::kSquaredL2;
  const float* from = centers.data<float>();
  for (int64_t center = 0; center < size_; ++center) {
    const int64_t lane = center % kCentersInPanel;
    float* const column = &panels_[(center - lane) * (dimensions_ + 1) + lane];
    for (int64_t at = 0; at < dimensions_; ++at, ++from) {
      if (is_l2) column[0] += *from * *from;
      column[(at + 1) * kCentersInPanel] = is_l2 ? 2 * *from : *from;
    }
  }
}

void CenterPanels::SearchAll(std::span<const std::vector<float>> queries,
                             std::span<Nearest> nearest) const {
  // The last query is repeated to fill its group.
  std::vector<const float*> rows;
  std::vector<float> squared_norms;
  for (int64_t i = 0; i < RoundUp(std::ssize(queries), kQueriesAtOnce); ++i) {
    const std::vector<float>& query = queries[std::min(i, std::ssize(queries) - 1)];
    rows.push_back(query.data());
    squared_norms.push_back(metric_ == Metric::kSquaredL2 ? SquaredNorm(query) : 0);
  }
  const auto measure = Vectorized<MeasurePanel>();
  for (int64_t first = 0; first < size_; first += kCentersInPanel) {
    const size_t centers = std::min<size_t>(kCentersInPanel, size_ - first);
    for (size_t group = 0; group < queries.size(); group += kQueriesAtOnce) {
      float distances[kQueriesAtOnce * kCentersInPanel];
      measure(&panels_[first * (dimensions_ + 1)], dimensions_, &rows[group], &squared_norms[group],
              distances);
      for (size_t i = 0; i < kQueriesAtOnce && group + i < queries.size(); ++i) {
        nearest[group + i].OfferAll({distances + i * kCentersInPanel, centers},
                                    [&](size_t j) { return static_cast<int32_t>(first + j); });
      }
    }
  }
}

}  // namespace runnel

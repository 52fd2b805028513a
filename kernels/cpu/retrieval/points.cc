#include "kernels/cpu/retrieval/points.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"

namespace runnel {

namespace {

// For each row of some, its dot product with the query, or its squared distance from it.
template <typename T, bool kSubtracts>
struct RowSums {
  static constexpr int kRows = 4, kRowsAhead = 16, kCacheLine = 64;
  using Four = Vector<float, 16>;

  template <typename V>
  RUNNEL_LOOP static V Term(const V& row, const V& query) {
    return kSubtracts ? (row - query) * (row - query) : row * query;
  }

  // Adds the terms from `at` on, for as long as they fill a vector.
  template <int kBytes>
  RUNNEL_LOOP static void AddTerms(const T* const (&rows)[kRows], const float* query, int64_t& at,
                                   int64_t end, Four (&totals)[kRows]) {
    constexpr int kLanes = kBytes / sizeof(float);
    using Floats = Vector<float, kBytes>;
    Floats sums[kRows] = {};
    for (; at + kLanes <= end; at += kLanes) {
      for (int r = 0; r < kRows; ++r) {
        const auto row = LoadVector<kLanes * sizeof(T)>(rows[r] + at);
        sums[r] += Term(__builtin_convertvector(row, Floats), LoadVector<kBytes>(query + at));
      }
    }
    for (int r = 0; r < kRows; ++r) totals[r] += Fold(sums[r]);
  }

  RUNNEL_LOOP static Four Fold(const Four& x) { return x; }
  RUNNEL_LOOP static Four Fold(const Vector<float, 32>& x) {
    return __builtin_shufflevector(x, x, 0, 1, 2, 3) + __builtin_shufflevector(x, x, 4, 5, 6, 7);
  }
  RUNNEL_LOOP static Four Fold(const Vector<float, 64>& x) {
    return Fold(__builtin_shufflevector(x, x, 0, 1, 2, 3, 4, 5, 6, 7) +
                __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15));
  }

  // The sums of neighboring lanes of `a`, and then of `b`.
  RUNNEL_LOOP static Four AddPairs(const Four& a, const Four& b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  }

  // `out` has room for a multiple of kRows.
  template <int kBytes>
  RUNNEL_LOOP static void Run(const T* matrix, int64_t dimensions, std::span<const int32_t> indices,
                              bool prefetches, const float* query, float* out) {
    const int64_t last = std::ssize(indices) - 1;
    int64_t prefetched = prefetches ? 0 : last + 1;
    for (int64_t i = 0; i <= last; i += kRows) {
      for (; prefetched <= std::min(last, i + kRows + kRowsAhead); ++prefetched) {
        const T* const row = matrix + indices[prefetched] * dimensions;
        for (int64_t at = 0; at < dimensions; at += kCacheLine / sizeof(T))
          __builtin_prefetch(row + at);
        __builtin_prefetch(row + dimensions - 1);
      }
      const T* rows[kRows];
      for (int r = 0; r < kRows; ++r)
        rows[r] = matrix + indices[std::min(i + r, last)] * dimensions;
      Four totals[kRows] = {};
      int64_t at = 0;
      AddTerms<kBytes>(rows, query, at, dimensions, totals);
      if (at < dimensions) AddTerms<16>(rows, query, at, dimensions, totals);
      Four sums = AddPairs(AddPairs(totals[0], totals[1]), AddPairs(totals[2], totals[3]));
      for (; at < dimensions; ++at) {
        const Vector<T, 4 * sizeof(T)> column = {rows[0][at], rows[1][at], rows[2][at],
                                                 rows[3][at]};
        sums += Term(__builtin_convertvector(column, Four), Four{} + query[at]);
      }
      StoreVector(out + i, sums);
    }
  }
};

}  // namespace

float SquaredNorm(std::span<const float> values) {
  float sums[4] = {};
  const size_t whole = values.size() - values.size() % 4;
  for (size_t i = 0; i < values.size(); ++i) {
    float& sum = sums[i < whole ? i % 4 : i % 2];
    sum = std::fma(values[i], values[i], sum);
  }
  return sums[0] + (sums[1] + (sums[2] + sums[3]));
}

Points::Points(Tensor rows, Metric metric, std::span<const float> multipliers,
               std::span<const float> squared_norms)
    : rows_(std::move(rows)), metric_(metric) {
  for (const float multiplier : multipliers) scales_.push_back(1 / multiplier);
  if (metric == Metric::kDotProduct) return;
  squared_norms_.assign(squared_norms.begin(), squared_norms.end());
  std::vector<float> row(dimensions());
  for (int64_t i = std::ssize(squared_norms_); i < size(); ++i) {
    std::ranges::transform(scales_, rows_.Row(i).flat<int8_t>(), row.begin(), std::multiplies());
    squared_norms_.push_back(SquaredNorm(row));
  }
}

absl::StatusOr<Points> Points::Quantize(const Tensor& rows, Metric metric) {
  constexpr float kLargest = 127;
  const std::span<const float> values = rows.flat<float>();
  const int64_t dimensions = rows.dim(1);
  std::vector<float> multipliers(dimensions), squared_norms;
  for (int64_t i = 0; i < rows.size(); ++i)
    multipliers[i % dimensions] = std::max(multipliers[i % dimensions], std::abs(values[i]));
  for (float& multiplier : multipliers) multiplier = multiplier == 0 ? 1 : kLargest / multiplier;
  ASSIGN_OR_RETURN(Tensor rounded, Tensor::Allocate(DataType::kInt8, rows.shape()));
  for (int64_t i = 0; i < rows.size(); ++i) {
    rounded.data<int8_t>()[i] =
        static_cast<int8_t>(std::lround(values[i] * multipliers[i % dimensions]));
  }
  for (int64_t i = 0; i < rows.dim(0); ++i)
    squared_norms.push_back(SquaredNorm(values.subspan(i * dimensions, dimensions)));
  return Points(std::move(rounded), metric, multipliers, squared_norms);
}

Points::Query Points::Prepare(const float* query) const {
  Query prepared = {.values = {query, query + dimensions()}, .squared_norm = 0};
  if (!squared_norms_.empty()) prepared.squared_norm = SquaredNorm(prepared.values);
  for (size_t i = 0; i < scales_.size(); ++i) prepared.values[i] *= scales_[i];
  return prepared;
}

void Points::SearchSome(const Query& query, std::span<const int32_t> indices, bool prefetches,
                        Nearest& nearest) const {
  float sums[kRowsAtOnce];
  const auto measure = [&]<typename T, bool kSubtracts>() {
    Vectorized<RowSums<T, kSubtracts>>()(rows_.data<T>(), dimensions(), indices, prefetches,
                                         query.values.data(), sums);
  };
  if (rows_.dtype() == DataType::kInt8) {
    measure.operator()<int8_t, false>();
  } else if (metric_ == Metric::kSquaredL2) {
    measure.operator()<float, true>();
  } else {
    measure.operator()<float, false>();
  }
  for (size_t i = 0; !squared_norms_.empty() && i < indices.size(); ++i)
    sums[i] = query.squared_norm + squared_norms_[indices[i]] - 2 * sums[i];
  const std::span distances(sums, indices.size());
  if (metric_ == Metric::kDotProduct) std::ranges::transform(distances, sums, std::negate());
  nearest.OfferAll(distances, [&](size_t i) { return indices[i]; });
}

void Points::Search(const Query& query, std::span<const int32_t> indices, Nearest& nearest) const {
  for (int64_t first = 0; first < std::ssize(indices); first += kRowsAtOnce) {
    SearchSome(query, indices.subspan(first, std::min(kRowsAtOnce, std::ssize(indices) - first)),
               /*prefetches=*/true, nearest);
  }
}

void Points::SearchAll(std::span<const Query> queries, std::span<Nearest> nearest) const {
  int32_t room[kRowsAtOnce];
  for (int64_t first = 0; first < size(); first += kRowsAtOnce) {
    const std::span indices(room, std::min(kRowsAtOnce, size() - first));
    std::iota(indices.begin(), indices.end(), static_cast<int32_t>(first));
    for (size_t i = 0; i < queries.size(); ++i)
      SearchSome(queries[i], indices, /*prefetches=*/i == 0, nearest[i]);
  }
}

std::vector<float> MultiplyRows(const Tensor& matrix, const float* vector) {
  using Loop = RowSums<float, false>;
  std::vector<int32_t> indices(matrix.dim(0));
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<float> products(RoundUp(matrix.dim(0), Loop::kRows));
  Vectorized<Loop>()(matrix.data<float>(), matrix.dim(1), indices, /*prefetches=*/false, vector,
                     products.data());
  products.resize(matrix.dim(0));
  return products;
}

}  // namespace runnel

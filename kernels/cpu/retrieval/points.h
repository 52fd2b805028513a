#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_POINTS_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_POINTS_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/scann.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/retrieval/nearest.h"

namespace runnel {

// The rows of a matrix, to measure the distances of queries from. It shares the matrix's elements.
class Points {
 public:
  // A query, scaled for the rows that it will meet.
  struct Query {
    std::vector<float> values;
    float squared_norm;
  };

  // `rows` are float32.
  Points(Tensor rows, Metric metric) : rows_(std::move(rows)), metric_(metric) {}
  // `rows` are int8, and were multiplied by a number for each dimension. `squared_norms` are those
  // from before they were rounded, or are empty.
  Points(Tensor rows, Metric metric, std::span<const float> multipliers,
         std::span<const float> squared_norms);
  // Rounds float32 rows to int8 as ScaNN does.
  static absl::StatusOr<Points> Quantize(const Tensor& rows, Metric metric);

  int64_t size() const { return rows_.dim(0); }
  int64_t dimensions() const { return rows_.dim(1); }

  Query Prepare(const float* query) const;
  // Offers `nearest` the rows of those indices.
  void Search(const Query& query, std::span<const int32_t> indices, Nearest& nearest) const;
  // Offers every row for each query, while reading the rows from memory only once.
  void SearchAll(std::span<const Query> queries, std::span<Nearest> nearest) const;

 private:
  static constexpr int64_t kRowsAtOnce = 256;

  void SearchSome(const Query& query, std::span<const int32_t> indices, bool prefetches,
                  Nearest& nearest) const;

  Tensor rows_;
  Metric metric_;
  std::vector<float> scales_, squared_norms_;  // Only for int8.
};

// The terms are added in ScaNN's order, so that the result has the same bits.
float SquaredNorm(std::span<const float> values);
// The products of a float32 matrix's rows with `vector`.
std::vector<float> MultiplyRows(const Tensor& matrix, const float* vector);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_POINTS_H_

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_SCANN_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_SCANN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Readers of the three messages in which ScaNN keeps an index. Each tensor is a float32 matrix.

enum class Metric : uint8_t {
  // The distance is the negated dot product.
  kDotProduct,
  kSquaredL2,
};

struct ScannConfig {
  Metric metric;
  float max_distance;
  int32_t neighbors;
  // If a number is set, that many candidates are scored again, more exactly.
  std::optional<int32_t> candidates;
  bool rescores_int8;
  bool scans_int8;

  Metric center_metric;
  bool has_int8_centers;
  // A query searches this many leaves.
  int64_t leaves;
  bool truncates;  // The centers have only the first dimensions.
  // A query has this many dimensions; 0 means that the configuration does not say.
  int64_t dimensions;

  // A residual code stands for a point minus its leaf's center.
  bool has_residual_codes;
  // If this is set, ties among the candidates go by leaf, and only then by index.
  bool breaks_ties_by_leaf;
  // ScaNN fits the distances that codes look up into 8 bits, and rounds them in this way.
  enum class Rounding : uint8_t { kNone, kToNearest, kTowardZero } table_rounding;
};

absl::StatusOr<ScannConfig> ParseScannConfig(std::string_view bytes);

// The binary configuration of an exhaustive search with the metric and the numbers of neighbors of
// the one in `text`.
absl::StatusOr<std::string> ExhaustiveScannConfig(std::string_view text);

struct ScannPartitioner {
  Tensor centers;  // A row for each leaf.
  // If there is a rotation, multiplying a query by it takes the query into the centers' space.
  Tensor rotation;
};

absl::StatusOr<ScannPartitioner> ParseScannPartitioner(std::string_view bytes);

// For product quantization: each block of a point's dimensions is coded as the index of a center.
struct ScannCodebook {
  std::vector<Tensor> blocks;  // All have the same number of rows, which are the centers.
  Tensor rotation;
};

absl::StatusOr<ScannCodebook> ParseScannCodebook(std::string_view bytes);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_SCANN_H_

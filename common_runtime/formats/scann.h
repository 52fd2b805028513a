#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_SCANN_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_SCANN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/tensor.h"

namespace runnel {

// Readers of the three messages in which ScaNN keeps an index. Each tensor is a float32 matrix.

enum class Metric : uint8_t {
  kDotProduct,  // Its negation serves as a distance.
  kSquaredL2,
};

struct ScannConfig {
  Metric metric;
  float max_distance;
  int32_t neighbors;
  // If this is set, so many candidates are scored again, more exactly.
  std::optional<int32_t> candidates;
  bool rescores_int8;
  bool scans_int8;

  Metric center_metric;
  bool has_int8_centers;
  int64_t leaves;      // How many a query searches.
  bool truncates;      // The centers have only the first dimensions.
  int64_t dimensions;  // Of a query, or 0 if the configuration does not say.

  bool has_residual_codes;   // They stand for a point less its leaf's center.
  bool breaks_ties_by_leaf;  // And only then by index, among the candidates.
  // What becomes of the distances that codes look up: ScaNN fits them in 8 bits.
  enum class Rounding : uint8_t { kNone, kToNearest, kTowardZero } table_rounding;
};

absl::StatusOr<ScannConfig> ParseScannConfig(std::string_view bytes);

// The binary configuration of an exhaustive search with the metric and the numbers of neighbors of
// the one in `text`.
absl::StatusOr<std::string> ExhaustiveScannConfig(std::string_view text);

struct ScannPartitioner {
  Tensor centers;   // A row for each leaf.
  Tensor rotation;  // If it has a value, its product with a query is in the centers' space.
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

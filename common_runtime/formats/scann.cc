#include "common_runtime/formats/scann.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/scann.pb.h"

namespace runnel {

namespace {

using Config = proto::ScannConfig;

absl::StatusOr<Metric> MetricOf(const Config::Measure& measure) {
  if (measure.distance_measure() == "DotProductDistance") return Metric::kDotProduct;
  if (measure.distance_measure() == "SquaredL2Distance") return Metric::kSquaredL2;
  return Unimplemented("Runnel has no distance '%s'; build the index for dot_product or squared_l2",
                       absl::CHexEscape(measure.distance_measure()));
}

// Accepts the projections that an index stores. The other kinds are generated from a seed, and are
// not kept with the index.
absl::Status CheckProjection(const Config::Projection& projection) {
  switch (projection.projection_type()) {
    case Config::Projection::NONE:
    case Config::Projection::CHUNK:
    case Config::Projection::VARIABLE_CHUNK:
    case Config::Projection::IDENTITY_CHUNK:
    case Config::Projection::TRUNCATE:
    case Config::Projection::PCA:
    case Config::Projection::EIGENVALUE_OPQ:
      return absl::OkStatus();
    default:
      return Unimplemented("Runnel has no projection %s; build the index with PCA or none",
                           Config::Projection::Type_Name(projection.projection_type()));
  }
}

ScannConfig::Rounding TableRounding(const Config& config) {
  using Hash = Config::AsymmetricHash;
  const Hash& hash = config.hash().asymmetric_hash();
  if (hash.lookup_type() != Hash::INT8 && hash.lookup_type() != Hash::INT8_LUT16)
    return ScannConfig::Rounding::kNone;
  // ScaNN does not pass the method on to the leaves of a tree whose codes are not residuals.
  const bool is_heeded = !config.has_partitioning() || hash.use_residual_quantization();
  return is_heeded && hash.fixed_point_lut_conversion_options().float_to_int_conversion_method() ==
                          Hash::Conversion::ROUND
             ? ScannConfig::Rounding::kToNearest
             : ScannConfig::Rounding::kTowardZero;
}

// Reads rows of floats, or of the doubles that older versions of ScaNN write.
template <typename Rows>
absl::StatusOr<Tensor> MatrixOf(const Rows& rows, std::string_view what) {
  const auto length = [](const auto& row) { return row.floats_size() + row.doubles_size(); };
  if (rows.empty() || length(rows[0]) == 0 ||
      !std::ranges::all_of(rows, [&](const auto& row) { return length(row) == length(rows[0]); }))
    return InvalidArgument("%s are empty or differ in length", what);
  ASSIGN_OR_RETURN(Tensor matrix,
                   Tensor::Allocate(DataType::kFloat32, {rows.size(), length(rows[0])}));
  float* to = matrix.data<float>();
  for (const auto& row : rows) {
    to = std::ranges::copy(row.floats(), to).out;
    for (const double value : row.doubles()) *to++ = static_cast<float>(value);
  }
  return matrix;
}

absl::StatusOr<Tensor> RotationOf(const proto::ScannRotation& rotation) {
  if (rotation.rows().empty()) return Tensor();
  return MatrixOf(rotation.rows(), "the rows of the projection");
}

}  // namespace

absl::StatusOr<ScannConfig> ParseScannConfig(std::string_view bytes) {
  Config file;
  RETURN_IF_ERROR(ParseBinary(bytes, "scann_config", file));
  const Config::Partitioning& tree = file.partitioning();
  const Config::AsymmetricHash& hash = file.hash().asymmetric_hash();
  const Config::Reordering& reordering = file.exact_reordering();
  RETURN_IF_ERROR(CheckProjection(tree.projection()));
  RETURN_IF_ERROR(CheckProjection(hash.projection()));
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(file.distance_measure()));
  ASSIGN_OR_RETURN(const Metric center_metric,
                   MetricOf(tree.has_query_tokenization_distance_override()
                                ? tree.query_tokenization_distance_override()
                                : tree.partitioning_distance()));
  const bool spills = tree.query_spilling().spilling_type() != Config::Spilling::NO_SPILLING;
  const Config::Projection& first = tree.has_projection() ? tree.projection() : hash.projection();
  return ScannConfig{
      .metric = metric,
      .max_distance = file.epsilon_distance(),
      .neighbors = file.num_neighbors(),
      .candidates = file.has_exact_reordering() ? std::optional(reordering.approx_num_neighbors())
                                                : std::nullopt,
      .rescores_int8 =
          reordering.fixed_point().enabled() || reordering.use_fixed_point_if_possible(),
      .scans_int8 =
          file.brute_force().fixed_point().enabled() || file.brute_force().scalar_quantized(),
      .center_metric = center_metric,
      .has_int8_centers = tree.query_tokenization_type() == Config::Partitioning::FIXED_POINT_INT8,
      .leaves = spills ? std::max<int64_t>(tree.query_spilling().max_spill_centers(), 1) : 1,
      .truncates = tree.projection().projection_type() == Config::Projection::TRUNCATE,
      .dimensions = static_cast<int64_t>(first.input_dim()),
      .has_residual_codes = file.has_partitioning() && hash.use_residual_quantization(),
      .breaks_ties_by_leaf = hash.use_residual_quantization() && hash.use_global_topn() &&
                             hash.lookup_type() == Config::AsymmetricHash::INT8_LUT16,
      .table_rounding = TableRounding(file)};
}

absl::StatusOr<std::string> ExhaustiveScannConfig(std::string_view text) {
  Config config;
  RETURN_IF_ERROR(ParseText(text, "scann_config", config));
  config.clear_partitioning();
  config.clear_hash();
  config.mutable_brute_force()->Clear();
  if (config.has_exact_reordering()) {
    config.mutable_exact_reordering()->clear_fixed_point();
    config.mutable_exact_reordering()->clear_use_fixed_point_if_possible();
  }
  return config.SerializeAsString();
}

absl::StatusOr<ScannPartitioner> ParseScannPartitioner(std::string_view bytes) {
  proto::ScannPartitioner file;
  RETURN_IF_ERROR(ParseBinary(bytes, "serialized_partitioner", file));
  const proto::ScannPartitioner::Node& root = file.kmeans().tree().root();
  bool is_flat = file.has_kmeans() && root.centers_size() == file.leaves();
  for (int i = 0; i < root.children_size(); ++i) is_flat &= root.children(i).leaf() == i;
  if (!is_flat)
    return Unimplemented("serialized_partitioner is not one level of k-means, as tree() makes");
  ScannPartitioner partitioner;
  ASSIGN_OR_RETURN(partitioner.centers, MatrixOf(root.centers(), "the centers of the leaves"));
  ASSIGN_OR_RETURN(partitioner.rotation, RotationOf(file.rotation()));
  return partitioner;
}

absl::StatusOr<ScannCodebook> ParseScannCodebook(std::string_view bytes) {
  constexpr int kMaxCenters = 256, kMaxBlocks = 1 << 16;
  proto::ScannCodebook file;
  RETURN_IF_ERROR(ParseBinary(bytes, "ah_codebook", file));
  if (file.scheme() != 0)
    return Unimplemented("ah_codebook is not for plain product quantization, as score_ah() makes");
  if (file.blocks().empty() || file.blocks_size() > kMaxBlocks)
    return InvalidArgument("ah_codebook has %d blocks, but needs 1 to 2^16", file.blocks_size());
  ScannCodebook codebook;
  for (const proto::ScannCodebook::Block& block : file.blocks()) {
    if (block.centers_size() > kMaxCenters || block.centers_size() != file.blocks(0).centers_size())
      return InvalidArgument("the blocks of ah_codebook must have equally many centers, up to 256");
    ASSIGN_OR_RETURN(codebook.blocks.emplace_back(),
                     MatrixOf(block.centers(), "the centers of a block"));
  }
  ASSIGN_OR_RETURN(codebook.rotation, RotationOf(file.rotation()));
  return codebook;
}

}  // namespace runnel

#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_SCANN_INDEX_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_SCANN_INDEX_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/scann.h"
#include "framework/base/parallel.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/retrieval/center_panels.h"
#include "kernels/cpu/retrieval/coded_points.h"
#include "kernels/cpu/retrieval/nearest.h"
#include "kernels/cpu/retrieval/points.h"

namespace runnel {

// An index that ScaNN has built. A search has up to three stages, as ScaNN's does: it picks the
// leaves whose centers are nearest, scores their points roughly, and scores the best of them again.
// The index is immutable, and so any thread may search it.
class ScannIndex final : public Object {
 public:
  // In the order of the outputs of ScannToTensors. A part that an index lacks is a scalar.
  enum Part : uint8_t {
    kConfig,
    kPartitioner,
    kLeafOfPoint,
    kCodebook,
    kCodes,
    kInt8Points,
    kMultipliers,
    kSquaredNorms,
    kPoints,
    kParts,
  };
  using Parts = std::array<Tensor, kParts>;

  // -1 leaves a number to the index's configuration.
  struct Effort {
    int32_t neighbors = -1, candidates = -1, leaves = -1;
  };

  // The index shares the parts, which must own their memory.
  static absl::StatusOr<std::shared_ptr<ScannIndex>> Make(Parts parts);

  const Parts& parts() const { return parts_; }
  Metric metric() const { return config_.metric; }

  // The neighbors of each row of `queries`, nearest first. A row that is not finite has none.
  absl::StatusOr<std::vector<std::vector<Neighbor>>> Search(const Tensor& queries, Effort effort,
                                                            Workers& workers) const;

 private:
  struct Plan {
    int64_t neighbors, candidates, leaves;
    bool is_batch;
  };

  // The search of one leaf for one query.
  struct Visit {
    int32_t query;
    Neighbor leaf;
  };

  bool Has(Part part) const { return parts_[part].rank() > 0; }
  absl::StatusOr<std::string_view> Message(Part part) const;
  absl::Status Measure();
  absl::Status ReadPoints();
  absl::Status ReadLeaves();
  absl::Status ReadCodes();

  absl::StatusOr<Plan> PlanSearch(Effort effort, int64_t queries) const;
  std::vector<float> ToCenterSpace(const float* query) const;
  std::vector<Visit> PlanVisits(std::span<const std::vector<float>> projected,
                                const Plan& plan) const;
  void FindCandidates(std::span<const float* const> queries, const Plan& plan,
                      std::span<Nearest> candidates) const;
  std::vector<Neighbor> Finish(const float* query, Nearest candidates, int64_t neighbors) const;

  Parts parts_;
  ScannConfig config_;
  int64_t size_ = 0, dimensions_ = 0;

  // Without a partitioner, there are no centers and one leaf.
  std::optional<Points> centers_;
  std::optional<CenterPanels> center_panels_;  // The same for batches, unless they are int8.
  Tensor center_rotation_;
  std::vector<int32_t> order_;        // The points of each leaf in turn.
  std::vector<int64_t> leaf_begins_;  // In `order_`, with its size at the end.

  // One of the first two finds the candidates.
  std::optional<CodedPoints> coded_;
  std::optional<Points> scanned_, rescored_;
  Tensor code_rotation_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_SCANN_INDEX_H_

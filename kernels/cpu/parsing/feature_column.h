#ifndef RUNNEL_KERNELS_CPU_PARSING_FEATURE_COLUMN_H_
#define RUNNEL_KERNELS_CPU_PARSING_FEATURE_COLUMN_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/formats/example.h"
#include "framework/execution/kernel.h"
#include "framework/ops/parsing/example_ops.h"

namespace runnel {

// Turns the messages of one feature, across a batch, into a node's outputs. It may be used again
// for the next feature.
class FeatureColumn {
 public:
  explicit FeatureColumn(KernelContext& c);

  // There is a message for each example, whose data is null if the example lacks the feature.
  absl::Status Write(const FeaturePlan& feature, std::span<const std::string_view> messages);

 private:
  absl::Status ParseCells();
  absl::Status WriteDense();
  absl::Status WritePadded();
  absl::Status WriteSteps();
  absl::Status WriteSparse();
  absl::Status WriteRagged();
  // All the values in a vector.
  absl::Status WriteValues(int output);

  int64_t examples() const { return std::ssize(messages_); }
  bool IsMissing(int64_t example) const { return messages_[example].data() == nullptr; }
  std::span<const Feature> CellsOf(int64_t example) const;
  int64_t MostCells() const;
  int64_t MostValues() const;

  KernelContext& c_;
  const Shape& batch_;
  const FeaturePlan* feature_ = nullptr;
  std::span<const std::string_view> messages_;
  std::vector<Feature> cells_;   // One for each example, or for each step of a feature list.
  std::vector<int64_t> splits_;  // Where each example's cells begin, and the last one's end.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_FEATURE_COLUMN_H_

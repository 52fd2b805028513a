#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_COLUMNS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_COLUMNS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common_runtime/formats/forest/forest.h"
#include "framework/proto/forest.pb.h"

namespace runnel {

// The columns of a forest's training data, by which its files name features and labels.
class ForestColumns {
 public:
  // `spec` and `forest` must outlive this object.
  ForestColumns(const proto::ForestColumns& spec, Forest& forest)
      : spec_(spec), forest_(forest), feature_of_(spec.columns_size(), kNoFeature) {}

  // Makes the column the forest's next feature.
  absl::Status AddFeature(int32_t column);
  // Returns the node for a condition, and adds the condition's terms or categories to the forest.
  absl::StatusOr<Forest::Node> AddSplit(const proto::ForestNode::Condition& condition);
  // The names of a categorical column's values, without category 0.
  absl::StatusOr<std::vector<std::string>> ClassNames(int32_t column) const;

 private:
  static constexpr int32_t kNoFeature = -1;

  absl::StatusOr<const proto::ForestColumns::Column*> Find(int32_t column) const;
  absl::StatusOr<int32_t> FeatureOf(int32_t column) const;
  absl::StatusOr<Forest::Node> AddOblique(const proto::ForestNode::Condition& condition);
  absl::Status AddCategories(const proto::ForestNode::Test& test, Forest::Node& node);

  const proto::ForestColumns& spec_;
  Forest& forest_;
  std::vector<int32_t> feature_of_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_COLUMNS_H_

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/formats/example.h"
#include "common_runtime/formats/example_json.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/parsing/example_ops.h"
#include "kernels/cpu/parsing/family.h"
#include "kernels/cpu/parsing/feature_column.h"

namespace runnel {

namespace {

const std::string& KeyOf(const KernelContext& c, const FeaturePlan& feature) {
  return c.input(feature.keys).data<std::string>()[feature.index];
}

// Each key's place in the plan: first for features, then for feature lists.
using KeyIndex = std::array<absl::flat_hash_map<std::string_view, int>, 2>;

absl::StatusOr<KeyIndex> IndexKeys(const KernelContext& c, const ExamplePlan& plan) {
  KeyIndex index;
  index[0].reserve(plan.features.size());
  for (int i = 0; i < std::ssize(plan.features); ++i) {
    const FeaturePlan& feature = plan.features[i];
    if (!index[feature.is_list ? 1 : 0].emplace(KeyOf(c, feature), i).second)
      return InvalidArgument("feature '%s' is asked for twice", KeyOf(c, feature));
  }
  return index;
}

// The message of each feature in each example, a feature's together. Those not found are null.
absl::StatusOr<std::vector<std::string_view>> FindMessages(KernelContext& c,
                                                           const ExamplePlan& plan) {
  constexpr double kNanosecondsPerFeature = 20;
  ASSIGN_OR_RETURN(const KeyIndex index, IndexKeys(c, plan));
  const int64_t examples = c.input(0).size();
  const FeatureMap last = plan.is_sequence ? FeatureMap::kFeatureLists : FeatureMap::kFeatures;
  std::vector<std::string_view> messages(plan.features.size() * examples);
  std::vector<uint8_t> is_intact(examples);
  const auto scan = [&](int64_t example) {
    return ForEachFeature(c.input(0).data<std::string>()[example], last,
                          [&](FeatureMap map, std::string_view key, std::string_view message) {
                            const auto& places = index[map == FeatureMap::kFeatureLists ? 1 : 0];
                            const auto place = places.find(key);
                            if (place == places.end()) return;
                            // In an Example, a dense feature that holds no list takes its default.
                            if (message.empty() && !plan.is_sequence &&
                                plan.features[place->second].layout == FeatureLayout::kDense)
                              return;
                            messages[place->second * examples + example] = message;
                          });
  };
  ParallelFor(c.workers(), examples,
              kNanosecondsPerFeature * static_cast<double>(plan.features.size()),
              [&](int64_t begin, int64_t end) {
                for (int64_t i = begin; i < end; ++i) is_intact[i] = scan(i) ? 1 : 0;
              });
  if (const auto damaged = std::ranges::find(is_intact, 0); damaged != is_intact.end()) {
    return InvalidArgument("string %d is not a serialized %s", damaged - is_intact.begin(),
                           plan.is_sequence ? "tf.SequenceExample" : "tf.Example");
  }
  return messages;
}

absl::Status ParseExamples(KernelContext& c) {
  const auto& plan = c.plan<ExamplePlan>();
  ASSIGN_OR_RETURN(const std::vector<std::string_view> messages, FindMessages(c, plan));
  const size_t examples = c.input(0).size();
  FeatureColumn column(c);
  for (size_t i = 0; i < plan.features.size(); ++i) {
    const absl::Status status =
        column.Write(plan.features[i], std::span(messages).subspan(i * examples, examples));
    if (!status.ok()) return WithContext(status, "feature '" + KeyOf(c, plan.features[i]) + "'");
  }
  return absl::OkStatus();
}

absl::Status DecodeJson(KernelContext& c) {
  std::string* binary = c.output(0).data<std::string>();
  for (const std::string& json : c.input(0).flat<std::string>()) {
    ASSIGN_OR_RETURN(*binary++, ExampleFromJson(json));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterExampleKernel(KernelRegistry& kernels) {
  kernels.Add("DecodeJSONExample", DecodeJson);
  kernels.Add("ParseExampleV2", ParseExamples, Outputs::kSetByKernel);
  kernels.Add("ParseSequenceExampleV2", ParseExamples, Outputs::kSetByKernel);
}

}  // namespace runnel

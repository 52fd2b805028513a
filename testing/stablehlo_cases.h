#ifndef RUNNEL_TESTING_STABLEHLO_CASES_H_
#define RUNNEL_TESTING_STABLEHLO_CASES_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/session/session.h"
#include "framework/graph/graph.h"

namespace runnel {

// A StableHLO program from formats/stablehlo/testdata, with the results that XLA gives.
struct StableHloCase {
  // The call alone, with an argument for each input.
  std::unique_ptr<Region> ToRegion() const;
  absl::StatusOr<std::vector<Tensor>> Run(SessionOptions options = {}) const;

  std::string name;
  AttrMap attrs;  // Of its XlaCallModule.
  std::vector<Tensor> inputs, results;
};

const std::vector<StableHloCase>& StableHloCases();
// It throws if there is no such case.
StableHloCase FindStableHloCase(std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_TESTING_STABLEHLO_CASES_H_

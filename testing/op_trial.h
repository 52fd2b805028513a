#ifndef RUNNEL_TESTING_OP_TRIAL_H_
#define RUNNEL_TESTING_OP_TRIAL_H_

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common_runtime/executor/region_compiler.h"
#include "framework/execution/device.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// One node with attributes and inputs of the right kinds and dtypes, but of any shape and value.
class OpTrial {
 public:
  // `op` must take no function.
  OpTrial(const OpDef& op, std::mt19937& random);

  // Changes an attribute or an input.
  void Mutate(std::mt19937& random);
  // Under tight limits of memory and time.
  absl::StatusOr<std::vector<Tensor>> Run(
      const Device& device, std::shared_ptr<const RegionCompiler> compiler = nullptr) const;
  std::string ToString() const;

 private:
  // Whether a shape function sees the inputs before the run decides which of its branches is tried.
  enum class Feeding : uint8_t { kUndeclared, kDeclared, kPartlyDeclared, kConstant };

  void MatchInputsToAttrs(std::mt19937& random);

  const OpDef* op_;
  AttrMap attrs_;
  std::vector<Tensor> inputs_;
  Feeding feeding_ = Feeding::kUndeclared;
};

// Calls `run` on one trial after another. A trial that gets a new kind of answer is mutated
// further, so the search passes one check after another. Each op has its own fixed seed.
void SearchTrials(const OpDef& op, int trials, absl::FunctionRef<absl::Status(const OpTrial&)> run);

std::vector<std::string> OpsWithoutCallees();

}  // namespace runnel

#endif  // RUNNEL_TESTING_OP_TRIAL_H_

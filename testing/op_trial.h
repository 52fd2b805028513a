#ifndef RUNNEL_TESTING_OP_TRIAL_H_
#define RUNNEL_TESTING_OP_TRIAL_H_

#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "framework/device.h"
#include "framework/op_def.h"
#include "framework/tensor.h"

namespace runnel {

// One node with attributes and inputs of the right kinds and dtypes, but of any shape and value.
class OpTrial {
 public:
  // `op` must take no function.
  OpTrial(const OpDef& op, std::mt19937& random);

  // Changes an attribute or an input.
  void Mutate(std::mt19937& random);
  // Under tight limits of memory and time.
  absl::Status Run(const Device& device) const;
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

}  // namespace runnel

#endif  // RUNNEL_TESTING_OP_TRIAL_H_

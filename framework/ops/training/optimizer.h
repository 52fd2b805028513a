#ifndef RUNNEL_FRAMEWORK_OPS_TRAINING_OPTIMIZER_H_
#define RUNNEL_FRAMEWORK_OPS_TRAINING_OPTIMIZER_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// An Optimizer describes up to four ops: ApplyName, SparseApplyName, and the Resource version of
// each. The sparse ops take indices after the gradient, and update only the rows that those name.
struct Optimizer {
  enum Trait : uint8_t {
    kSparse = 1,
    kResourceOnly = 2,
    kComplex = 4,
    kWideOnly = 8,      // The ops accept neither float16 nor bfloat16.
    kFullRows = 16,     // The sparse ops refuse rows without elements.
    kChecksSigns = 32,  // The ops check the signs of the rate, its power and the regularizers.
  };

  // A Flag is a boolean attribute that chooses between two versions of the formula.
  struct Flag {
    std::string_view name;
    bool by_default;
  };

  static constexpr int kMostInputs = 11;

  constexpr bool Has(Trait trait) const { return (traits & trait) != 0; }
  // These three count the inputs of the dense ops.
  constexpr int variables() const { return Words(variable_names); }
  constexpr int inputs() const { return variables() + Words(value_names); }
  constexpr int gradient() const {
    const size_t at = std::min(value_names.find("grad"), value_names.find("delta"));
    return variables() + Words(value_names.substr(0, at)) - 1;
  }

  // Returns the ops that a plan may hold, all of which take handles.
  std::vector<std::string> PlannedOps(bool is_sparse) const;

  std::string_view name;
  std::string_view variable_names, value_names;  // The names are separated by spaces.
  int traits = 0;
  Flag flag = {};

 private:
  static constexpr int Words(std::string_view text) {
    return 1 + static_cast<int>(std::ranges::count(text, ' '));
  }
};

inline constexpr Optimizer::Flag kNesterovFlag = {"use_nesterov", false},
                                 kSlotsFlag = {"update_slots", true},
                                 kScaledFlag = {"multiply_linear_by_lr", false};

class OpRegistry;

void DefineOptimizerOps(const Optimizer& optimizer, OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TRAINING_OPTIMIZER_H_

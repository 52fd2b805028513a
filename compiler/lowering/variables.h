#ifndef RUNNEL_COMPILER_LOWERING_VARIABLES_H_
#define RUNNEL_COMPILER_LOWERING_VARIABLES_H_

#include <span>
#include <string>
#include <vector>

#include "common_runtime/executor/plan.h"

namespace runnel::lowering {

// Where a region gets the handle of a variable.
struct VariableSource {
  static VariableSource Named(const Node& handle_op);

  friend bool operator==(const VariableSource&, const VariableSource&) = default;

  int argument = -1;
  std::string container = {};  // These two are for one that is no argument.
  std::string name = {};
};

// Those of `plan`, and of the functions that it calls.
std::vector<VariableSource> FindVariables(const Plan& plan);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_VARIABLES_H_

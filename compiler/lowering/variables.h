#ifndef RUNNEL_COMPILER_LOWERING_VARIABLES_H_
#define RUNNEL_COMPILER_LOWERING_VARIABLES_H_

#include <span>
#include <string>
#include <vector>

#include "common_runtime/executor/plan.h"

namespace runnel::lowering {

// Says where a region gets the handle of a variable: from an argument, or by name.
struct VariableSource {
  static VariableSource Named(const Node& handle_op);

  friend bool operator==(const VariableSource&, const VariableSource&) = default;

  int argument = -1;
  std::string container = {};  // The container and name identify the variable if `argument` is -1.
  std::string name = {};
};

// Returns the variables that `plan` and the functions that it calls use.
std::vector<VariableSource> FindVariables(const Plan& plan);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_VARIABLES_H_

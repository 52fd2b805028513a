#ifndef RUNNEL_TOOLS_AOT_TRIAL_H_
#define RUNNEL_TOOLS_AOT_TRIAL_H_

// The test and the benchmark of a runnel_library, on seeded inputs of each compiled shape. They
// use no test framework, since they are built in other people's workspaces.

#include <string>

#include "runnel/aot.h"

namespace runnel::aot {

// Each prints what it finds, and returns whether all is well. `model` is the path that was
// compiled.
bool AgreesWithExecutor(internal::Instance& instance, const std::string& model,
                        const std::string& signature);
bool TimeBesideJit(internal::Instance& instance, const std::string& model,
                   const std::string& signature);

}  // namespace runnel::aot

#endif  // RUNNEL_TOOLS_AOT_TRIAL_H_

#ifndef RUNNEL_COMPILER_JIT_RUNNER_H_
#define RUNNEL_COMPILER_JIT_RUNNER_H_

#include <functional>
#include <memory>

#include "compiler/jit/site.h"
#include "framework/execution/kernel.h"

namespace runnel::jit {

// Calls the site's plan: as compiled code where that has been made, and otherwise on the executor.
// `split` gives the plan to run once the site has refused.
std::unique_ptr<FunctionRunner> NewSiteRunner(Site& site, bool compiles_at_once,
                                              std::function<const Plan&()> split);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_RUNNER_H_

#ifndef RUNNEL_COMPILER_JIT_REPORT_H_
#define RUNNEL_COMPILER_JIT_REPORT_H_

#include <string>

#include "common_runtime/executor/region_compiler.h"
#include "compiler/jit/site.h"

namespace runnel::jit {

// Describes how one site's plan runs, for `runnel explain`. A Graphviz report has a graph for each
// specialization.
std::string Report(const Site& site, ManagedPlan::Detail detail);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_REPORT_H_

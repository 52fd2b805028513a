#ifndef RUNNEL_COMMON_RUNTIME_SESSION_PLANNED_FUNCTION_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_PLANNED_FUNCTION_H_

#include <memory>

#include "common_runtime/session/planner.h"
#include "framework/execution/stored_function.h"

namespace runnel {

// Returns a function of `library` that has a planner of its own and is planned on its first call. A
// dataset holds its functions in this form, since it may outlive the plan that made it.
std::shared_ptr<const StoredFunction> StoreFunction(const FunctionRef& function,
                                                    const FunctionLibrary& library,
                                                    const PlannerOptions& options);

// Whether `region` uses an iterator that another run may have given a function that writes
// variables. No pass can see such a write, so none may take a variable for a constant.
bool MayWriteThroughIterator(Region& region, const FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_PLANNED_FUNCTION_H_

#ifndef RUNNEL_COMMON_RUNTIME_STORED_PROGRAM_H_
#define RUNNEL_COMMON_RUNTIME_STORED_PROGRAM_H_

#include <memory>

#include "common_runtime/program.h"
#include "framework/stored_function.h"

namespace runnel {

// A function of `library` with a program of its own, which is planned on its first call.
std::shared_ptr<const StoredFunction> StoreFunction(const FunctionRef& function,
                                                    const FunctionLibrary& library,
                                                    const CompileOptions& options);

// Whether `region` uses an iterator that another run may have given a function that writes
// variables. No pass can see such a write, so none may take a variable for a constant.
bool MayWriteThroughIterator(Region& region, const FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_STORED_PROGRAM_H_

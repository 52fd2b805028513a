#ifndef RUNNEL_COMPILER_CODEGEN_SYSTEM_FUNCTIONS_H_
#define RUNNEL_COMPILER_CODEGEN_SYSTEM_FUNCTIONS_H_

#include <string_view>

namespace runnel::codegen {

// Returns the address of a C library function that generated code may call, or null. The loader
// cannot use dlsym, since the host may keep that library out of the global scope.
const void* SystemFunction(std::string_view name);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_SYSTEM_FUNCTIONS_H_

#ifndef RUNNEL_API_C_C_FUNCTION_H_
#define RUNNEL_API_C_C_FUNCTION_H_

#include "framework/graph/function.h"
#include "tensorflow/c/c_api.h"

struct TF_Function {
  runnel::Function function;
};

namespace runnel {

// Functions that differ then differ in name too.
void AppendHashToName(Function& function);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_FUNCTION_H_

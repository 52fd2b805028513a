#ifndef RUNNEL_API_C_C_FUNCTION_H_
#define RUNNEL_API_C_C_FUNCTION_H_

#include "framework/function.h"
#include "tensorflow/c/c_api.h"

struct TF_Function {
  runnel::Function function;
};

#endif  // RUNNEL_API_C_C_FUNCTION_H_

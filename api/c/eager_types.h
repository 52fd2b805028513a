#ifndef RUNNEL_API_C_EAGER_TYPES_H_
#define RUNNEL_API_C_EAGER_TYPES_H_

#include <memory>
#include <string>
#include <vector>

#include "api/c/c_tensor.h"
#include "common_runtime/eager_context.h"
#include "framework/infer_attrs.h"
#include "tensorflow/c/eager/c_api.h"

struct TFE_Context {
  runnel::EagerContext context;
};

struct TFE_TensorHandle {
  TF_Tensor tensor;
};

#endif  // RUNNEL_API_C_EAGER_TYPES_H_

#include "framework/ops/math/family.h"

#include "framework/ops/math/complex_ops.h"
#include "framework/ops/math/function_ops.h"
#include "framework/ops/math/quantization_ops.h"
#include "framework/ops/math/vector_ops.h"

namespace runnel {

void DefineMathFamily(OpRegistry& ops) {
  DefineComplexOps(ops);
  DefineFunctionOps(ops);
  DefineQuantizationOps(ops);
  DefineVectorOps(ops);
}

}  // namespace runnel

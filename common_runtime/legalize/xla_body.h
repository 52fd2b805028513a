#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_BODY_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_BODY_H_

#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/ops/xla/body.h"

namespace runnel {

// Wraps a function of scalars as the body of an Xla* op. If the function has only elementwise ops,
// those are applied to whole tensors. Otherwise it is called for each element.
absl::StatusOr<xla::Body> BodyOfFunction(const FunctionLibrary& library,
                                         const FunctionRef& function);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_BODY_H_

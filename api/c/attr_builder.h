#ifndef RUNNEL_API_C_ATTR_BUILDER_H_
#define RUNNEL_API_C_ATTR_BUILDER_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/graph/attr.h"
#include "tensorflow/c/c_api.h"

namespace runnel {

// The attributes of an op that a client is describing.
struct AttrBuilder {
  // If `status` is null, a failure is kept in `first_error`.
  void SetAttr(const char* name, TF_Status* status,
               absl::FunctionRef<absl::StatusOr<AttrValue>()> make);

  AttrMap attrs;
  absl::Status first_error;
};

}  // namespace runnel

#endif  // RUNNEL_API_C_ATTR_BUILDER_H_

#ifndef RUNNEL_API_CC_RUNNEL_INTERNAL_TRACE_H_
#define RUNNEL_API_CC_RUNNEL_INTERNAL_TRACE_H_

// The definitions of StartTrace and StopTrace, which only runnel.h includes.

#include <string>

#include "runnel/c_api.h"
#include "runnel/internal/tensors.h"
#include "runnel/runnel.h"

namespace runnel {

inline Status StartTrace() {
  const internal::CStatus status;
  Runnel_StartTrace(status.get());
  return status.ToStatus();
}

inline Result<std::string> StopTrace() {
  const internal::CStatus status;
  const internal::Owned<TF_Buffer> json(Runnel_StopTrace(status.get()), TF_DeleteBuffer);
  if (!status.ok()) return status.ToStatus();
  return std::string(static_cast<const char*>(json->data), json->length);
}

}  // namespace runnel

#endif  // RUNNEL_API_CC_RUNNEL_INTERNAL_TRACE_H_

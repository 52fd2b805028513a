#ifndef RUNNEL_COMMON_RUNTIME_READINESS_H_
#define RUNNEL_COMMON_RUNTIME_READINESS_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/session.h"

namespace runnel {

// For each request, a reason why it cannot run in `session` whatever its inputs, or OK: a
// placeholder that it does not feed, shapes that do not fit, or a variable or table that has no
// value and that none of the requests gives one. It runs nothing, and the session must have been
// given its table of resources in its options.
std::vector<absl::Status> CheckReadiness(Session& session, std::span<const Request> requests);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_READINESS_H_

#ifndef RUNNEL_COMMON_RUNTIME_INSPECTION_READINESS_H_
#define RUNNEL_COMMON_RUNTIME_INSPECTION_READINESS_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/session/session.h"

namespace runnel {

// Returns a status for each request, which is an error if the request cannot run in `session`
// whatever its inputs. The causes are a placeholder that it does not feed, shapes that do not fit,
// or a variable or table that has no value and that no request initializes. Nothing is run. The
// session must have been given its table of resources in its options.
std::vector<absl::Status> CheckReadiness(Session& session, std::span<const Request> requests);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_INSPECTION_READINESS_H_

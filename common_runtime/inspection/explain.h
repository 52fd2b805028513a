#ifndef RUNNEL_COMMON_RUNTIME_INSPECTION_EXPLAIN_H_
#define RUNNEL_COMMON_RUNTIME_INSPECTION_EXPLAIN_H_

#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/session/session.h"

namespace runnel {

// Lists the steps that the session runs for `request`, one a line, with where each runs. The steps
// of a function are indented below its call.
absl::StatusOr<std::string> Explain(Session& session, const Request& request);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_INSPECTION_EXPLAIN_H_

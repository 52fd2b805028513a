#ifndef RUNNEL_API_JSON_WRITE_TRACE_H_
#define RUNNEL_API_JSON_WRITE_TRACE_H_

#include <span>
#include <string>

#include "common_runtime/tracing/trace.h"

namespace runnel {

// One document in Chrome's Trace Event Format, which Perfetto reads too. Its times count from the
// start of the first of `traces`, of which there must be at least one.
std::string WriteTrace(std::span<const tracing::Trace> traces);

}  // namespace runnel

#endif  // RUNNEL_API_JSON_WRITE_TRACE_H_

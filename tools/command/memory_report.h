#ifndef RUNNEL_TOOLS_COMMAND_MEMORY_REPORT_H_
#define RUNNEL_TOOLS_COMMAND_MEMORY_REPORT_H_

#include <string>

#include "common_runtime/session/session.h"

namespace runnel {

// Where a session's memory is, as lines for people, and as a JSON object of bytes.
std::string DescribeMemory(const MemoryUse& use);
std::string MemoryAsJson(const MemoryUse& use);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_MEMORY_REPORT_H_

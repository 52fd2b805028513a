#ifndef RUNNEL_FRAMEWORK_LOG_H_
#define RUNNEL_FRAMEWORK_LOG_H_

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"

namespace runnel {

using LogSink = std::function<void(const std::string&)>;

// Replaces the process's sink, which is null at first. The old one is not called afterwards.
void SetLogSink(LogSink sink);

// Calls `message` only if there is a sink.
void Log(absl::FunctionRef<std::string()> message);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_LOG_H_

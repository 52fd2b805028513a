#ifndef RUNNEL_FRAMEWORK_BASE_LOG_H_
#define RUNNEL_FRAMEWORK_BASE_LOG_H_

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"

// The process-wide log. Runnel prints nothing itself, so messages go only to the sinks that the
// host program installs.
namespace runnel {

using LogSink = std::function<void(const std::string&)>;

// Replaces the process's sink, which is null at first. The old one is not called afterwards.
void SetLogSink(LogSink sink);

// Calls `message` only if there is a sink.
void Log(absl::FunctionRef<std::string()> message);

// Adds a listener for the text that Print ops emit. The listener stays for the life of the process.
void AddPrintListener(LogSink listener);

// Passes `text` to the sink, and `text` followed by `end` to each print listener.
void LogPrint(const std::string& text, const std::string& end);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_BASE_LOG_H_

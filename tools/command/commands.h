#ifndef RUNNEL_TOOLS_COMMAND_COMMANDS_H_
#define RUNNEL_TOOLS_COMMAND_COMMANDS_H_

#include <string>

#include "absl/status/status.h"
#include "tools/command/options.h"

namespace runnel {

// Each appends what it has to say to `out`, and leaves an error to its caller to print.
absl::Status RunCommand(const CommandOptions& options, std::string& out);
absl::Status InspectCommand(const CommandOptions& options, std::string& out);
absl::Status CheckCommand(const CommandOptions& options, std::string& out);
absl::Status BenchCommand(const CommandOptions& options, std::string& out);
absl::Status ProfileCommand(const CommandOptions& options, std::string& out);
absl::Status ExplainCommand(const CommandOptions& options, std::string& out);
absl::Status ExtractCommand(const CommandOptions& options, std::string& out);
absl::Status CompileCommand(const CommandOptions& options, std::string& out);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_COMMANDS_H_

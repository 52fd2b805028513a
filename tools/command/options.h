#ifndef RUNNEL_TOOLS_COMMAND_OPTIONS_H_
#define RUNNEL_TOOLS_COMMAND_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/engine/settings.h"
#include "framework/platform/architecture.h"

namespace runnel {

// The command line. Each subcommand has flags for the members that it uses.
struct CommandOptions {
  std::string model;
  std::optional<std::vector<std::string>> tags;
  std::string signature;
  Settings settings;

  std::vector<std::string> inputs;  // Each KEY=VALUE, KEY=FILE or FILE.
  std::vector<std::string> input_tensors, output_tensors;

  bool json = false;
  std::string output_folder;
  std::string output;
  bool force = false;

  std::string cpp_class;
  std::vector<std::string> shapes;  // Each a JSON object.
  std::string cpu = kIsArm ? "aarch64" : "x86-64-v3";

  double seconds = 1;
  int64_t runs = 10;
  int64_t top = 15;
  std::string trace;
  std::string listing;  // The form that `explain --show` asks for.
};

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_OPTIONS_H_

#include "tools/command/serve_command.h"

#include <unistd.h>

#include <filesystem>

#include "framework/base/errors.h"

namespace runnel {

absl::Status ExecuteServer(char** argv) {
  std::error_code ignored;
  const std::filesystem::path server = std::filesystem::read_symlink("/proc/self/exe", ignored)
                                           .replace_filename("tensorflow_model_server");
  if (!server.is_absolute() || !std::filesystem::exists(server, ignored)) {
    return NotFound("there is no server at '%s'; use the runnel of the archive, which has it",
                    server.string());
  }
  execv(server.c_str(), argv);
  return absl::ErrnoToStatus(errno, "cannot start '" + server.string() + "'");
}

}  // namespace runnel

#include "testing/shell.h"

#include <sys/wait.h>

#include <cstdlib>

#include "common_runtime/formats/file.h"
#include "testing/model_files.h"

namespace runnel {

ShellResult RunShell(const std::string& script, const std::string& folder) {
  const std::string path = WriteTestFile(NewFolder() + "/script", script);
  const std::string command =
      "cd '" + folder + "' && bash '" + path + "' >'" + path + ".out' 2>'" + path + ".err'";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, ReadFile(path + ".out").value(),
          ReadFile(path + ".err").value()};
}

}  // namespace runnel

#ifndef RUNNEL_TESTING_SHELL_H_
#define RUNNEL_TESTING_SHELL_H_

#include <string>

namespace runnel {

struct ShellResult {
  int exit_code;  // -1 if a signal ended the shell.
  std::string out, err;
};

// Runs a Bash script in `folder`.
ShellResult RunShell(const std::string& script, const std::string& folder);

}  // namespace runnel

#endif  // RUNNEL_TESTING_SHELL_H_

#include "kernels/cpu/file_kernels.h"

#include <string>

#include "common_runtime/formats/file.h"
#include "framework/errors.h"

namespace runnel {

namespace {

absl::Status Read(KernelContext& c) {
  ASSIGN_OR_RETURN(*c.output(0).data<std::string>(), ReadFile(c.input(0).scalar<std::string>()));
  return absl::OkStatus();
}

absl::Status Refuse(KernelContext& c) {
  return absl::PermissionDeniedError(absl::StrFormat(
      "a graph may not read '%s'; read the file in the program, and feed its contents",
      c.input(0).scalar<std::string>()));
}

}  // namespace

void RegisterFileKernels(KernelRegistry& kernels) { kernels.Add("ReadFile", Read); }

void RegisterFileRefusals(KernelRegistry& kernels) { kernels.Add("ReadFile", Refuse); }

}  // namespace runnel

#include "kernels/cpu/file_kernels.h"

#include <string>

#include "common_runtime/formats/file.h"
#include "framework/errors.h"
#include "framework/file_access.h"

namespace runnel {

namespace {

absl::Status Read(KernelContext& c) {
  const std::string& path = c.input(0).scalar<std::string>();
  RETURN_IF_ERROR(c.run().files->CheckRead(path));
  ASSIGN_OR_RETURN(*c.output(0).data<std::string>(), ReadFile(path));
  return absl::OkStatus();
}

}  // namespace

void RegisterFileKernels(KernelRegistry& kernels) { kernels.Add("ReadFile", Read); }

}  // namespace runnel

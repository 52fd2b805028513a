#include "kernels/cpu/strings/family.h"

#include "kernels/cpu/strings/edit_kernels.h"
#include "kernels/cpu/strings/format_kernels.h"
#include "kernels/cpu/strings/hash_kernels.h"
#include "kernels/cpu/strings/join_kernels.h"
#include "kernels/cpu/strings/regex_kernels.h"
#include "kernels/cpu/strings/split_kernels.h"
#include "kernels/cpu/strings/unicode_kernels.h"

namespace runnel {

void RegisterStringsFamily(KernelRegistry& kernels) {
  RegisterFormatKernels(kernels);
  RegisterEditKernels(kernels);
  RegisterHashKernels(kernels);
  RegisterJoinKernels(kernels);
  RegisterRegexKernels(kernels);
  RegisterSplitKernels(kernels);
  RegisterUnicodeKernels(kernels);
}

}  // namespace runnel

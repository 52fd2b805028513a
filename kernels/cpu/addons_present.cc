#include "kernels/cpu/addons.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/forests/family.h"
#include "kernels/cpu/quantized/family.h"
#include "kernels/cpu/retrieval/family.h"
#include "kernels/cpu/text/family.h"

namespace runnel {

void RegisterAddonFamilies(KernelRegistry& kernels) {
  // Each family has one call here.
  RegisterDataFamily(kernels);
  RegisterForestsFamily(kernels);
  RegisterQuantizedFamily(kernels);
  RegisterRetrievalFamily(kernels);
  RegisterTextFamily(kernels);
}

}  // namespace runnel

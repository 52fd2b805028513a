#include "api/engine/onednn.h"

namespace runnel {

Device WithOneDnn(const Device& cpu) { return cpu; }

}  // namespace runnel

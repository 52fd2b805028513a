#include "framework/ops/signal/family.h"

#include "framework/ops/signal/fourier_ops.h"

namespace runnel {

void DefineSignalFamily(OpRegistry& ops) {
  DefineFourierOps(ops);
  DefineAudioOps(ops);
}

}  // namespace runnel

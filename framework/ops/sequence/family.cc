#include "framework/ops/sequence/family.h"

#include "framework/ops/sequence/lstm_ops.h"

namespace runnel {

void DefineSequenceFamily(OpRegistry& ops) {
  DefineCtcOps(ops);
  DefineGruOps(ops);
  DefineLstmOps(ops);
}

}  // namespace runnel

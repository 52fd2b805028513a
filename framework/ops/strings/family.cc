#include "framework/ops/strings/family.h"

#include "framework/ops/strings/token_ops.h"

namespace runnel {

void DefineStringsFamily(OpRegistry& ops) {
  DefineStringOps(ops);
  DefineTokenOps(ops);
}

}  // namespace runnel

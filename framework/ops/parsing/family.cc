#include "framework/ops/parsing/family.h"

#include "framework/ops/parsing/example_ops.h"

namespace runnel {

void DefineParsingFamily(OpRegistry& ops) {
  DefineDecodeOps(ops);
  DefineExampleOps(ops);
  DefineLegacyExampleOps(ops);
}

}  // namespace runnel

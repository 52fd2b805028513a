#ifndef RUNNEL_TESTING_EACH_ISA_H_
#define RUNNEL_TESTING_EACH_ISA_H_

#include <gtest/gtest.h>

#include "framework/platform/dispatch.h"

namespace runnel {

// Calls `body` with each instruction set that this processor has as the active one.
template <typename Body>
void ForEachIsa(Body body) {
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512}) {
    if (isa > BestIsa()) break;
    SCOPED_TRACE(::testing::Message() << "vectors of " << static_cast<int>(isa) << " bytes");
    SetActiveIsa(isa);
    body();
  }
}

}  // namespace runnel

#endif  // RUNNEL_TESTING_EACH_ISA_H_

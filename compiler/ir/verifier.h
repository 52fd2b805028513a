#ifndef RUNNEL_COMPILER_IR_VERIFIER_H_
#define RUNNEL_COMPILER_IR_VERIFIER_H_

#include "absl/status/status.h"
#include "compiler/ir/ir.h"

namespace runnel::ir {

// Fails with INTERNAL unless every value is in scope where it is used, and every instruction has
// the operands, attributes and types that its opcode demands. It does not prove that a view stays
// in bounds, which the `check` instructions before the view must ensure.
absl::Status Verify(const Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_VERIFIER_H_

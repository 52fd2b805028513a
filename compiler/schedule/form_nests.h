#ifndef RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_

#include "compiler/ir/ir.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Turns a module into statements, and fuses as it goes: a value that is used once is computed
// inside its user, and a view is materialized only if it must be. Every other value gets a buffer
// of its own, and each update works on a copy. Later stages share those buffers and remove the
// copies.
Program FormNests(const ir::Module& module);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_

#ifndef RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_

#include "compiler/ir/ir.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Turns a module into statements. A value that is used once is computed inside its user, and a view
// is never made unless it must be. Every other value gets a buffer of its own, and each update a
// copy to work on, for later stages to share and to remove.
Program FormNests(const ir::Module& module);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_FORM_NESTS_H_

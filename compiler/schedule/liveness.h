#ifndef RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_
#define RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/schedule/buffer_set.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Visits the statements that have no blocks, and the parallel ones and kernels as wholes, from the
// last to the first, with the buffers whose contents matter after each. `visit` may remove stores.
void WalkLiveness(Program& program, absl::FunctionRef<void(Statement&, const BufferSet&)> visit);

// For each buffer, those that it cannot share memory with. If `in_place`, one may follow another
// within a copy, or within a nest that reads an element before it writes there.
std::vector<BufferSet> FindInterference(Program& program, bool in_place);

void RemoveDeadStores(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_

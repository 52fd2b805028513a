#ifndef RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_
#define RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/schedule/buffer_set.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Visits the statements from the last to the first, each with the buffers that are live after it. A
// parallel statement or a GPU kernel is visited whole, and other blocks are entered. `visit` may
// remove stores.
void WalkLiveness(Program& program, absl::FunctionRef<void(Statement&, const BufferSet&)> visit);

// Returns, for each buffer, those that it cannot share memory with. If `in_place`, a buffer may
// take over another's memory within a copy, or within a nest that reads each element before it
// writes there.
std::vector<BufferSet> FindInterference(Program& program, bool in_place);

void RemoveDeadStores(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_LIVENESS_H_

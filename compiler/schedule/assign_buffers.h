#ifndef RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_
#define RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Puts small temporaries on the stack, where they mostly become registers, and shares out the
// arena's slots among the rest. It also records each call site's buffers.
void AssignBuffers(Program& program);
// Shares out the arena's slots among these buffers.
void AssignSlots(Program& program, std::vector<int> buffers);

// Returns the byte offset of each slot in the arena, followed by the arena's size.
std::vector<int64_t> SlotOffsets(const Program& program, std::span<const int64_t> symbol_values,
                                 int workers);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_

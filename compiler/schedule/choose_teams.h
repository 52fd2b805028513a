#ifndef RUNNEL_COMPILER_SCHEDULE_CHOOSE_TEAMS_H_
#define RUNNEL_COMPILER_SCHEDULE_CHOOSE_TEAMS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// How many 32-bit registers of each thread may hold weights while a kernel loops.
inline constexpr int64_t kMostResidentWords = 64;

// Decides how threads share each of a kernel's nests: the size and the shape of the teams, which
// weights stay in registers, and how many rows of a matmul each thread sums. A kernel that is one
// large nest then gets as many blocks as that can use. UNIMPLEMENTED if the target wants a long
// scatter summed in order.
absl::Status ChooseTeams(Statement& kernel, const GridTarget& target, GridProgram& grid);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_CHOOSE_TEAMS_H_

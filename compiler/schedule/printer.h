#ifndef RUNNEL_COMPILER_SCHEDULE_PRINTER_H_
#define RUNNEL_COMPILER_SCHEDULE_PRINTER_H_

#include <string>

#include "compiler/schedule/grid_program.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Returns an outline for people to read: the statements, and what each reads and writes.
std::string Print(const Program& program);
// Returns the same outline for a GPU's program, followed by the size of each kernel's grid.
std::string Print(const GridProgram& grid);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PRINTER_H_

#ifndef RUNNEL_COMPILER_SCHEDULE_PIPELINE_H_
#define RUNNEL_COMPILER_SCHEDULE_PIPELINE_H_

#include <utility>

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::schedule {

// Runs the stages that the CPU and the GPU share. Here and in Schedule, the module must have been
// optimized.
Program Fuse(const ir::Module& module);
// Runs all the stages for the CPU: fusion, tasks, tiles and buffers.
absl::StatusOr<Program> Schedule(const ir::Module& module, const Target& target);

// Does what Schedule does, a pass at a time, so that a compile can pause between two passes.
class Scheduler {
 public:
  Scheduler(const ir::Module& module, const Target& target);

  bool is_done() const;
  absl::Status RunNextPass();
  Program Finish() && { return std::move(program_); }

 private:
  Program program_;
  Target target_;
  size_t passes_run_ = 0;
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PIPELINE_H_

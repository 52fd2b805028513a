#ifndef RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_
#define RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_

#include <cstdint>
#include <vector>

#include "compiler/schedule/program.h"

namespace runnel::schedule {

inline constexpr int kWarpSize = 32;

// What a schedule must know of a GPU.
struct GridTarget {
  int64_t all_threads() const { return int64_t{blocks} * threads; }

  int blocks = 1;          // The most that are sure to run at once.
  int threads = 512;       // A block has a power of two, and at least a warp.
  int cluster_blocks = 1;  // The most that can share a cluster's barrier.
  // A kernel's buffers may take this much shared memory. Its teams may take 16 KiB more, and a
  // block may have 48 KiB in all.
  int64_t shared_bytes = 30 << 10;
  // One block does this many operations in about the time that all take to meet at a barrier.
  int64_t block_work = 48'000;
  // The library does a matmul of this many multiplications sooner than generated code.
  int64_t library_work = int64_t{1} << 25;
  // The cache can take this much of the next weights, beside what is in use; 0 if it cannot be
  // asked.
  int64_t prefetch_bytes = 0;
  // Floats may be added to one element in any order, so that their last bits differ between runs.
  bool may_reorder_sums = true;
};

// Where a buffer lies. Each block has its own copy of a shared one, and each thread of a private
// one.
enum class Space : uint8_t { kGlobal, kShared, kPrivate };

// The words of global memory through which a call's kernels stop each other and meet. They must be
// zero when the call starts.
struct ControlWords {
  static constexpr int kFailure = 0;  // One more than the number of the kernel that has failed.
  static constexpr int kStop = 1;     // The number of the poll that has seen the host's stop flag.
  // Each barrier's count has a cache line to itself.
  static constexpr int kLineWords = 16;
};

struct GridKernel {
  enum class Sync : uint8_t { kNone, kCluster, kGrid };

  // A kernel's parameters are the addresses of the control words and of the host's stop flag, then
  // the symbols, and then the addresses of `buffers`.
  static constexpr int kControl = 0, kStopFlag = 1, kFirstSymbol = 2;

  int blocks = 1, threads = 0;
  Sync sync = Sync::kNone;
  int barrier_word = 0;       // Among the control words, for Sync::kGrid.
  int64_t poll_interval = 0;  // In iterations of its loops; 0 if it has none.
  bool skips_after_failure = false;
  // A long kernel has so many reductions that what each could keep between iterations would not fit
  // in the registers. So it keeps no weights there, and nothing is hoisted out of its loops.
  bool is_long = false;
  // The kernel needs shared memory for its buffers, and for its teams to join their sums in.
  int64_t shared_bytes = 0, partial_bytes = 0;
  std::vector<int> buffers = {};
};

// A module as GPU kernels. The program's body is what the host queues: kernels, library calls,
// nests that are matmuls for the library, and the loops and branches around those. Such a branch is
// a conditional on a bool, whose first block is empty.
struct GridProgram {
  struct Home {
    Space space = Space::kGlobal;
    int64_t offset = 0;  // In bytes, within a kernel's shared memory.
  };

  Program program;
  std::vector<GridKernel> kernels = {};  // By the `site` of their statements.
  std::vector<Home> homes = {};          // By buffer.
  int control_words = 0;                 // None if nothing can fail, and no blocks meet.
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_

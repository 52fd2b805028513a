#ifndef RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_
#define RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_

#include <array>
#include <vector>

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// What a schedule must know of a GPU.
struct GridTarget {
  int blocks = 1;     // The most that are sure to run at once.
  int threads = 512;  // Of a block: a power of two, and at least a warp.
  int64_t shared_bytes = 44 << 10;
  // One block does this many operations in about the time that all take to meet twice.
  int64_t block_work = 48'000;
};

inline constexpr int kWarpSize = 32;

// Where a buffer lies. The kernel gets a pointer to each of the first four.
enum class Space : uint8_t {
  kConstants,
  kInputs,
  kOutputs,  // Starts with a word that a failed check sets.
  kArena,    // Starts with a word for the grid's barrier.
  kShared,   // Each block has a copy.
  kPrivate,  // Each thread has a copy.
};

inline constexpr int kGlobalSpaces = 4;
// The first word of the outputs and of the arena must be zero at the launch.
inline constexpr int64_t kHeaderBytes = 128;

// A module as one GPU kernel, loops and all.
struct GridProgram {
  struct Home {
    Space space = Space::kArena;
    Dim offset = 0;  // In bytes.
  };

  const Dim& BytesOf(Space space) const { return bytes[static_cast<int>(space)]; }

  Program program;
  int blocks = 1, threads = 0;
  std::vector<Home> homes = {};  // By buffer.
  std::array<Dim, kGlobalSpaces + 1> bytes = {};
  Tensor constants = {};
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GRID_PROGRAM_H_

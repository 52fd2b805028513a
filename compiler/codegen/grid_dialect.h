#ifndef RUNNEL_COMPILER_CODEGEN_GRID_DIALECT_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_DIALECT_H_

#include "compiler/codegen/code.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::codegen {

// What a kernel's thread asks of the machine that it runs on.
class GridDialect {
 public:
  virtual ~GridDialect() = default;

  // The kernel's parameters, as GridKernel numbers them.
  virtual Code Pointer(int parameter) = 0;
  virtual Code Integer(int parameter) = 0;
  // The block's shared memory: that for its buffers, and that for its teams' sums.
  virtual Code SharedBuffers() = 0;
  virtual Code Partials() = 0;
  // The number of the thread in its block and that of the block are int32.
  virtual Code Thread() = 0;
  virtual Code Block() = 0;
  // Waits for the block or the grid, and then sees what they have written.
  virtual void Barrier(schedule::Reach reach) = 0;
  // Asks the cache for global memory, without waiting. Both arguments are multiples of 16.
  virtual void Prefetch(Code address, Code bytes) = 0;

  // The int32 that the thread passes whose number differs by the bits of `distance`. The whole warp
  // must call it.
  virtual Code Exchange(Code bits, int distance) = 0;
};

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_DIALECT_H_

#ifndef RUNNEL_COMPILER_SCHEDULE_TILE_MATMULS_H_
#define RUNNEL_COMPILER_SCHEDULE_TILE_MATMULS_H_

#include "absl/status/status.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::schedule {

// Chooses each matmul's tile, and packs a constant right factor into panels. Large weights take the
// panels that the executor's kernels read, so that the two share one copy. Small ones get panels as
// wide as the tile.
absl::Status TileMatMuls(Program& program, const Target& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_TILE_MATMULS_H_

#include "compiler/schedule/outline_routines.h"

#include <numeric>
#include <utility>
#include <vector>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

// Sizes are in units of one elementwise operation. A routine of the greatest size takes LLVM about
// a tenth of a second.
constexpr int kMostRoutineSize = 1500;
// A loop may be larger and still stay whole, since its state can then stay in registers.
constexpr int kMostWholeSize = 4000;
constexpr int kLoopSize = 8, kTileSize = 150;

// The size of the statement's code, without that of the routines that it calls.
int SizeOf(const Statement& statement) {
  int size = 1;
  if (statement.kind == Kind::kRoutine) return size;
  const Nest& nest = statement.nest;
  size += CodeSizeOf(nest) + kLoopSize * static_cast<int>(nest.dims.size());
  if (const Expr* anchor = AnchorOf(nest))
    size += anchor->opcode == Opcode::kDot ? kTileSize : 2 * kLoopSize;
  for (const Statements& block : statement.blocks) {
    for (const Statement& inner : block) size += SizeOf(inner);
  }
  return size;
}

void Outline(Statements& block, int most, Program& program) {
  std::vector<int> sizes;
  for (Statement& statement : block) {
    // The nests of one task stay together. The branches of a conditional share one allowance.
    const bool is_choice = statement.kind == Kind::kConditional;
    if (statement.kind != Kind::kParallel && SizeOf(statement) > kMostWholeSize) {
      for (Statements& inner : statement.blocks)
        Outline(inner,
                kMostRoutineSize / (is_choice ? static_cast<int>(statement.blocks.size()) : 1),
                program);
    }
    sizes.push_back(SizeOf(statement));
  }
  if (std::reduce(sizes.begin(), sizes.end()) <= most) return;
  Statements calls;
  int room = 0;
  for (size_t i = 0; i < block.size(); ++i) {
    if (sizes[i] > room) {
      calls.push_back(
          {.kind = Kind::kRoutine, .blocks = {Statements()}, .site = program.routines++});
      room = kMostRoutineSize;
    }
    room -= sizes[i];
    calls.back().blocks[0].push_back(std::move(block[i]));
  }
  block = std::move(calls);
}

}  // namespace

void OutlineRoutines(Program& program) { Outline(program.body, kMostRoutineSize, program); }

}  // namespace runnel::schedule

#include "compiler/schedule/grid_pipeline.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "compiler/schedule/coalesce.h"
#include "compiler/schedule/collapse_axes.h"
#include "compiler/schedule/nest.h"
#include "compiler/schedule/pipeline.h"
#include "compiler/schedule/place_barriers.h"
#include "compiler/schedule/spread_nests.h"
#include "framework/errors.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

absl::Status CheckSelfContained(const ir::Module& module) {
  absl::Status status;
  ir::ForEachInstruction(module.body, [&](const ir::Instruction& it) {
    if (it.opcode == Opcode::kLibraryCall)
      status.Update(Unimplemented("on the GPU, %s is the executor's", it.text));
    if (ir::IsElementwise(it.opcode) && ir::CallsMathLibrary(it.opcode, it.type().dtype))
      status.Update(Unimplemented("on the GPU, %s of %v is the executor's", ir::NameOf(it.opcode),
                                  it.type().dtype));
  });
  return status;
}

// Points `buffer` at a new one, and returns the statement that fills that.
Statement CopyToNew(int& buffer, Buffer::Kind kind, Program& program) {
  const int from = buffer;
  buffer = program.AddBuffer({kind, program.buffers[from].dtype, program.buffers[from].size});
  return {.kind = Kind::kCopy, .reads = {from}, .writes = {buffer}};
}

// Results are written only at the end, so that until then they may lie in faster memory. Flags are
// read into each thread's own.
void AddCopies(Program& program) {
  for (int& result : program.results) {
    program.buffers[result].kind = Buffer::Kind::kTemporary;
    const Statement copy = CopyToNew(result, Buffer::Kind::kResult, program);
    if (program.buffers[result].size != 0) program.body.push_back(copy);
  }
  ForEachBlock(program.body, [&](Statements& block) {
    for (Statement& statement : std::exchange(block, {})) {
      if (statement.kind == Kind::kCheck || !statement.blocks.empty())
        (statement.kind == Kind::kWhile ? statement.blocks[0] : block)
            .push_back(CopyToNew(statement.reads[0], Buffer::Kind::kTemporary, program));
      block.push_back(std::move(statement));
    }
  });
  ExpandCopies(program);
}

absl::Status LayOut(GridProgram& grid) {
  Program& program = grid.program;
  std::set<int> used(program.results.begin(), program.results.end());
  used.insert(program.arguments.begin(), program.arguments.end());
  ForEachStatement(program.body, [&](const Statement& statement) {
    for (const Access& access : AccessesOf(statement.nest)) used.insert(access.view->buffer);
  });
  // Sizes that vary cannot be rounded up, so they come last, and the widest elements first.
  std::vector<int> order(used.begin(), used.end());
  std::ranges::stable_sort(order, std::greater(), [&](int i) {
    return std::pair(program.buffers[i].size.is_constant(), ElementSize(program.buffers[i].dtype));
  });
  for (const Space space : {Space::kOutputs, Space::kArena})
    grid.bytes[static_cast<int>(space)] = kHeaderBytes;
  for (const int i : order) {
    GridProgram::Home& home = grid.homes[i];
    if (home.space == Space::kPrivate) continue;
    const Dim bytes =
        program.buffers[i].size * static_cast<int64_t>(ElementSize(program.buffers[i].dtype));
    Dim& end = grid.bytes[static_cast<int>(home.space)];
    home.offset = end;
    end += bytes.is_constant()
               ? RoundUp(bytes.constant(), home.space == Space::kShared ? 8 : kHeaderBytes)
               : bytes;
  }
  ASSIGN_OR_RETURN(
      grid.constants,
      Tensor::Allocate(DataType::kUint8, {grid.BytesOf(Space::kConstants).constant() + 1}));
  Clear(grid.constants);
  for (const int i : order) {
    const Tensor& literal = program.buffers[i].literal;
    if (literal.byte_size() > 0)
      std::memcpy(grid.constants.data<char>() + grid.homes[i].offset.constant(), literal.data(),
                  literal.byte_size());
  }
  for (Buffer& buffer : program.buffers) buffer.literal = {};
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GridProgram> ScheduleForGrid(const ir::Module& module, const GridTarget& target) {
  RETURN_IF_ERROR(CheckSelfContained(module));
  GridProgram grid = {Fuse(module)};
  AddCopies(grid.program);
  RETURN_IF_ERROR(SpreadNests(grid, target));
  CollapseAxes(grid.program);
  PlaceBarriers(grid);
  RETURN_IF_ERROR(LayOut(grid));
  return grid;
}

}  // namespace runnel::schedule

#include "compiler/codegen/grid_emitter.h"

#include <map>

#include "compiler/codegen/grid_nest_emitter.h"
#include "compiler/codegen/memory.h"

namespace runnel::codegen {
namespace {

using schedule::Space;
using schedule::Statement;
using Kind = Statement::Kind;

class GridMemory final : public Memory {
 public:
  GridMemory(Function& f, const schedule::GridProgram& grid, GridDialect& dialect)
      : Memory(f, grid.program), grid_(grid), dialect_(dialect) {}

  Code Base(int index) override {
    const auto& [space, offset] = grid_.homes[index];
    if (space != Space::kPrivate)
      return Advance(dialect_.Start(space), DataType::kUint8, Emit(offset));
    if (!own_.contains(index))
      own_[index] = function().Allocate(function().MemoryTypeOf(program().buffers[index].dtype));
    return own_[index];
  }
  Code Symbol(int index) override { return dialect_.Symbol(index); }

 private:
  const schedule::GridProgram& grid_;
  GridDialect& dialect_;
  std::map<int, Code> own_;
};

// Every thread takes the same way through the statements, so all meet at each barrier, and all stop
// at one check.
class KernelEmitter {
 public:
  KernelEmitter(const schedule::GridProgram& grid, GridDialect& dialect, Function& f)
      : grid_(grid), dialect_(dialect), f_(f), memory_(f, grid, dialect), stop_(f.NewBlock()) {}

  void Emit() {
    EmitBlock(grid_.program.body);
    LLVMBuildRetVoid(f_.builder());
    f_.Enter(stop_);
    f_.If((dialect_.Thread() | dialect_.Block()) == 0,
          [&] { Store(dialect_.Start(Space::kOutputs), DataType::kInt64, f_.Index(1)); });
    LLVMBuildRetVoid(f_.builder());
  }

 private:
  Code FlagOf(const Statement& statement) {
    const int buffer = statement.reads[0];
    return Load(memory_.Base(buffer), grid_.program.buffers[buffer].dtype, 1);
  }

  void EmitBlock(const schedule::Statements& block) {
    for (const Statement& statement : block) {
      if (statement.kind == Kind::kCheck) {
        LLVMBasicBlockRef next = f_.NewBlock();
        LLVMBuildCondBr(f_.builder(), FlagOf(statement).value(), next, stop_);
        f_.Enter(next);
      } else if (statement.kind == Kind::kWhile) {
        const auto test = [&] {
          EmitBlock(statement.blocks[0]);
          return FlagOf(statement);
        };
        f_.While(test, [&] { EmitBlock(statement.blocks[1]); });
      } else if (statement.kind == Kind::kConditional) {
        f_.Switch(FlagOf(statement), statement.blocks.size(),
                  [&](size_t branch) { EmitBlock(statement.blocks[branch]); });
      } else if (statement.kind == Kind::kBarrier) {
        dialect_.Barrier(statement.reach);
      } else {
        EmitGridNest(statement, grid_, dialect_, memory_);
      }
    }
  }

  const schedule::GridProgram& grid_;
  GridDialect& dialect_;
  Function& f_;
  GridMemory memory_;
  LLVMBasicBlockRef stop_;
};

}  // namespace

void EmitGrid(const schedule::GridProgram& grid, GridDialect& dialect, Function& f) {
  KernelEmitter(grid, dialect, f).Emit();
}

}  // namespace runnel::codegen

#include "compiler/schedule/program.h"

#include <algorithm>
#include <utility>

namespace runnel::schedule {

int64_t Program::Typical(const Dim& dim) const {
  return std::clamp<int64_t>(dim.Evaluate(symbols), 1, int64_t{1} << 40);
}

int Program::AddBuffer(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return static_cast<int>(buffers.size()) - 1;
}

void ForEachBlock(Statements& block, absl::FunctionRef<void(Statements&)> visit) {
  for (Statement& statement : block) {
    for (Statements& inner : statement.blocks) ForEachBlock(inner, visit);
  }
  visit(block);
}

void ForEachStatement(const Statements& block, absl::FunctionRef<void(const Statement&)> visit) {
  for (const Statement& statement : block) {
    visit(statement);
    for (const Statements& inner : statement.blocks) ForEachStatement(inner, visit);
  }
}

}  // namespace runnel::schedule

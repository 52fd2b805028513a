#include "compiler/schedule/program.h"

#include <utility>

namespace runnel::schedule {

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

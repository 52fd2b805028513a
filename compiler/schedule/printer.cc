#include "compiler/schedule/printer.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

std::string Names(const Program& program, const std::set<int>& buffers) {
  return absl::StrJoin(buffers, " ", [&](std::string* out, int buffer) {
    constexpr const char* kPrefixes[] = {"unused", "argument", "result", "constant",
                                         "arena",  "stack",    "scratch"};
    absl::StrAppend(out, kPrefixes[static_cast<int>(program.buffers[buffer].kind)], buffer);
  });
}

std::string Title(const Statement& statement) {
  const Nest& nest = statement.nest;
  const Expr* anchor = AnchorOf(nest);
  switch (statement.kind) {
    case Statement::Kind::kCopy:
      return "copy";
    case Statement::Kind::kCheck:
      return "check";
    case Statement::Kind::kCall:
      return absl::StrCat("call ", statement.site);
    case Statement::Kind::kWhile:
      return "while";
    case Statement::Kind::kConditional:
      return "conditional";
    case Statement::Kind::kParallel:
      return absl::StrCat("parallel ", statement.rows.ToString(),
                          statement.axis == 0 ? " rows by " : " columns by ", statement.chunk);
    case Statement::Kind::kRoutine:
      return absl::StrCat("routine ", statement.site);
    case Statement::Kind::kKernel:
      return absl::StrCat("kernel ", statement.site);
    case Statement::Kind::kBarrier:
      return statement.reach == Reach::kGrid ? "barrier of the grid" : "barrier of the block";
    case Statement::Kind::kNest:
      break;
  }
  std::string title = "nest " + ir::ToString(nest.dims);
  if (anchor != nullptr)
    absl::StrAppend(&title, " ", ir::NameOf(anchor->opcode), " ", ir::ToString(anchor->axes));
  if (HasMatMul(nest)) absl::StrAppend(&title, " tile ", nest.tile.rows, "x", nest.tile.columns);
  if (statement.reach != Reach::kThread)
    absl::StrAppend(&title, statement.reach == Reach::kGrid ? " on the grid" : " on each block",
                    " in teams of ", statement.team.size,
                    statement.team.resident_columns > 0 ? " with resident weights" : "",
                    statement.team.adds_atomically ? " with atomic sums" : "",
                    statement.prefetch.bytes > 0 ? " with a prefetch" : "");
  return title;
}

void PrintBlock(const Program& program, const Statements& block, const std::string& indent,
                std::string& out) {
  for (const Statement& statement : block) {
    absl::StrAppend(&out, indent, Title(statement));
    if (statement.blocks.empty()) {
      const Footprint footprint(statement);
      absl::StrAppend(&out, ": ", Names(program, footprint.writes),
                      footprint.writes.empty() ? "" : " <- ", Names(program, footprint.reads));
    }
    for (const Statements& inner : statement.blocks) {
      out += " {\n";
      PrintBlock(program, inner, indent + "  ", out);
      out += indent + "}";
    }
    out += "\n";
  }
}

}  // namespace

std::string Print(const Program& program) {
  std::string out;
  PrintBlock(program, program.body, "", out);
  return out;
}

std::string Print(const GridProgram& grid) {
  std::string out = Print(grid.program);
  for (size_t i = 0; i < grid.kernels.size(); ++i) {
    const GridKernel& kernel = grid.kernels[i];
    absl::StrAppend(&out, "kernel ", i, " has ", kernel.blocks, " blocks of ", kernel.threads,
                    " threads",
                    kernel.sync == GridKernel::Sync::kCluster ? " in one cluster\n" : "\n");
  }
  return out;
}

}  // namespace runnel::schedule

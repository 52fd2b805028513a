#include "compiler/schedule/form_kernels.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/liveness.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

bool IsLibraryWork(const Statement& statement) {
  return statement.kind == Kind::kCall || HasMatMul(statement.nest);
}

bool IsControlFlow(const Statement& statement) {
  return statement.kind == Kind::kWhile || statement.kind == Kind::kConditional;
}

class KernelFormer {
 public:
  KernelFormer(Program& program, const GridTarget& target) : program_(program), target_(target) {}

  void Run(Statements& block) {
    Statements small;
    for (Statement& statement : std::exchange(block, {})) {
      if (IsLibraryWork(statement)) {
        AddKernel(small, block);
        block.push_back(std::move(statement));
      } else if (IsControlFlow(statement) && StaysOutside(statement)) {
        if (statement.kind == Kind::kConditional) {
          AddBranches(std::move(statement), small, block);
          continue;
        }
        AddKernel(small, block);
        for (Statements& inner : statement.blocks) Run(inner);
        block.push_back(std::move(statement));
      } else {
        const bool stands_alone = ContainsLoop(statement) || IsLarge(statement);
        if (stands_alone) AddKernel(small, block);
        small.push_back(std::move(statement));
        if (stands_alone) AddKernel(small, block);
      }
    }
    AddKernel(small, block);
  }

 private:
  bool IsLarge(const Statement& statement) const {
    return Contains(statement, [&](const Statement& part) {
      return WorkOf(part, program_) > target_.block_work;
    });
  }

  // The threads of a kernel that loops are too few to keep the memory busy with a huge nest.
  bool StaysOutside(const Statement& statement) const {
    constexpr int64_t kMostPointsForEachThread = 16;
    return Contains(statement, [&](const Statement& part) {
      return IsLibraryWork(part) || program_.Typical(ir::Product(part.nest.dims)) >
                                        kMostPointsForEachThread * target_.all_threads();
    });
  }

  void AddKernel(Statements& body, Statements& block) {
    if (body.empty()) return;
    block.push_back({.kind = Kind::kKernel, .site = kernels_++});
    block.back().blocks.push_back(std::exchange(body, {}));
  }

  // All the flags are set before any branch runs, since a branch may overwrite the index.
  void AddBranches(Statement choice, Statements& small, Statements& block) {
    const ExprRef index =
        Share({Opcode::kConvert, DataType::kInt64, {ViewOf(choice.reads[0], {}, program_)}});
    const auto scalar = [](const Tensor& value) {
      return Share({.opcode = Opcode::kConstant, .dtype = value.dtype(), .literal = value});
    };
    ExprRef is_unmatched = scalar(Tensor::Scalar(true));
    std::vector<int> flags;
    for (int64_t i = 0; i < std::ssize(choice.blocks); ++i) {
      const ExprRef matches =
          Share({Opcode::kEqual, DataType::kBool, {index, scalar(Tensor::Scalar(i))}});
      flags.push_back(program_.AddBuffer({Buffer::Kind::kTemporary, DataType::kBool, 1}));
      small.push_back(Fill(flags.back(), {},
                           i + 1 == std::ssize(choice.blocks) ? is_unmatched : matches, program_));
      is_unmatched = Share({Opcode::kAnd,
                            DataType::kBool,
                            {is_unmatched, Share({Opcode::kNot, DataType::kBool, {matches}})}});
    }
    AddKernel(small, block);
    for (size_t i = 0; i < flags.size(); ++i) {
      if (choice.blocks[i].empty()) continue;
      Run(choice.blocks[i]);
      block.push_back({.kind = Kind::kConditional,
                       .reads = {flags[i]},
                       .blocks = {{}, std::move(choice.blocks[i])}});
    }
  }

  Program& program_;
  const GridTarget& target_;
  int kernels_ = 0;
};

struct LiveBuffers {
  BufferSet before, after;
};

// Returns the buffers that are live around each kernel, by its number.
std::map<int, LiveBuffers> FindLiveBuffers(Program& program) {
  // The walk tells what is live after a statement, so an empty one goes before each kernel.
  const auto is_marker = [](const Statement& statement) {
    return statement.kind == Kind::kBarrier;
  };
  ForEachBlock(program.body, [](Statements& block) {
    for (Statement& statement : std::exchange(block, {})) {
      if (statement.kind == Kind::kKernel)
        block.push_back({.kind = Kind::kBarrier, .site = statement.site});
      block.push_back(std::move(statement));
    }
  });
  std::map<int, LiveBuffers> live;
  WalkLiveness(program, [&](Statement& statement, const BufferSet& buffers) {
    if (is_marker(statement)) live[statement.site].before = buffers;
    if (statement.kind == Kind::kKernel) live[statement.site].after = buffers;
  });
  ForEachBlock(program.body, [&](Statements& block) { std::erase_if(block, is_marker); });
  return live;
}

void Rename(Statements& body, const std::map<int, int>& names) {
  const auto rename = [&](int& buffer) {
    if (const auto found = names.find(buffer); found != names.end()) buffer = found->second;
  };
  ForEachBlock(body, [&](Statements& block) {
    for (Statement& statement : block) {
      std::ranges::for_each(statement.reads, rename);
      RewriteExprs(statement.nest, [&](Expr expr, bool /*is_place*/) {
        rename(expr.buffer);
        return Share(std::move(expr));
      });
    }
  });
}

// Each thread tests a copy of its own, so that no barrier is needed before the flag changes again.
void CopyFlags(Statements& body, Program& program) {
  ForEachBlock(body, [&](Statements& block) {
    for (Statement& statement : std::exchange(block, {})) {
      if (!statement.reads.empty()) {
        const int flag = statement.reads[0];
        statement.reads[0] = AddLike(flag, program);
        (statement.kind == Kind::kWhile ? statement.blocks[0] : block)
            .push_back(CopyOf(flag, statement.reads[0], program));
      }
      block.push_back(std::move(statement));
    }
  });
}

void Localize(Statement& kernel, const LiveBuffers& live, Program& program,
              const GridTarget& target) {
  Statements& body = kernel.blocks[0];
  if (body.size() == 1 && (body[0].kind == Kind::kNest || body[0].kind == Kind::kParallel)) return;
  const bool has_loop = ContainsLoop(kernel);
  const Footprint footprint(kernel);
  std::set<int> touched = footprint.reads;
  touched.insert(footprint.writes.begin(), footprint.writes.end());
  std::map<int, int> names;
  Statements entry, exit;
  for (const int buffer : touched) {
    if (program.buffers[buffer].kind == Buffer::Kind::kScratch) continue;
    const bool is_fixed = program.buffers[buffer].is_fixed();
    const Dim size = program.buffers[buffer].size;
    const bool is_input = is_fixed || live.before.contains(buffer),
               is_written = footprint.writes.contains(buffer),
               is_output = is_written && live.after.contains(buffer);
    const bool is_small =
        size.is_constant() && size.constant() > 0 && size.constant() <= target.threads * 2;
    const bool is_worth_copying = is_written
                                      ? is_small && (has_loop || footprint.reads.contains(buffer))
                                      : has_loop && size == 1;
    if ((is_input || is_output) && !is_worth_copying) continue;
    const int own = names[buffer] = AddLike(buffer, program);
    if (is_input) entry.push_back(CopyOf(buffer, own, program));
    if (is_output) exit.push_back(CopyOf(own, buffer, program));
  }
  Rename(body, names);
  CopyFlags(body, program);
  body.insert(body.begin(), entry.begin(), entry.end());
  body.insert(body.end(), exit.begin(), exit.end());
}

}  // namespace

void FormKernels(Program& program, const GridTarget& target) {
  KernelFormer(program, target).Run(program.body);
}

int LocalizeBuffers(Program& program, const GridTarget& target) {
  const int first_local = static_cast<int>(program.buffers.size());
  const std::map<int, LiveBuffers> live = FindLiveBuffers(program);
  ForEachKernel(program.body, [&](Statement& kernel) {
    Localize(kernel, live.at(kernel.site), program, target);
  });
  return first_local;
}

}  // namespace runnel::schedule

#include "compiler/schedule/grid_nests.h"

#include <algorithm>
#include <utility>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {

int64_t WorkOf(const Nest& nest, const Program& program) {
  int64_t work = program.Typical(ir::Product(nest.dims));
  ForEachExpr(nest, [&](const Expr& expr, const Dims& dims) {
    if (expr.opcode == Opcode::kConstant) return;
    work = AddDims(work, MultiplyDims(CodeSizeOf(expr), program.Typical(ir::Product(dims))));
  });
  // The callers add up the work of many nests.
  return std::min(work, int64_t{1} << 48);
}

int64_t WorkOf(const Statement& statement, const Program& program) {
  if (statement.kind != Statement::Kind::kParallel) return WorkOf(statement.nest, program);
  int64_t work = 0;
  for (const Statement& member : statement.blocks[0]) work += WorkOf(member.nest, program);
  return work;
}

int64_t MostElements(const Statements& nests, const Program& program) {
  int64_t most = 1;
  for (const Statement& statement : nests) {
    const Expr* anchor = AnchorOf(statement.nest);
    const Dims dims = ir::Join(statement.nest.dims, anchor != nullptr ? anchor->axes : Dims());
    most = std::max(most, program.Typical(ir::Product(dims)));
  }
  return most;
}

int64_t TasksOf(const Statement& group, const Program& program) {
  return program.Typical(group.rows) / group.chunk;
}

int64_t SharedBytesOf(const Buffer& buffer) {
  constexpr int64_t kAlignment = 16;
  return RoundUp(buffer.size.constant() * static_cast<int64_t>(ElementSize(buffer.dtype)),
                 kAlignment);
}

void ForEachUnit(Statements& body, absl::FunctionRef<void(Statement&, bool)> visit) {
  using enum Statement::Kind;
  for (Statement& statement : body) {
    if (statement.kind == kNest || statement.kind == kParallel) {
      visit(statement, false);
      continue;
    }
    for (Statements& inner : statement.blocks) {
      ForEachUnit(inner, [&](Statement& unit, bool is_in_loop) {
        visit(unit, is_in_loop || statement.kind == kWhile);
      });
    }
  }
}

std::vector<const Expr*> ReductionsOf(const Nest& nest) {
  std::vector<const Expr*> reductions;
  ForEachExpr(nest, [&](const Expr& expr, const Dims& /*dims*/) {
    if (expr.opcode == Opcode::kReduce) reductions.push_back(&expr);
  });
  return reductions;
}

size_t PartialBytesOf(const Nest& nest) {
  size_t bytes = 0;
  for (const Expr* reduce : ReductionsOf(nest))
    bytes += std::max(ElementSize(reduce->dtype), sizeof(int32_t));
  return bytes;
}

std::vector<const Expr*> TermsOf(const Nest& nest) {
  std::vector<const Expr*> terms;
  ForEachExpr(nest, [&](const Expr& expr, const Dims& /*dims*/) {
    if (expr.opcode == Opcode::kView && AxesOf(expr) >> nest.dims.size() != 0)
      terms.push_back(&expr);
  });
  return terms;
}

std::vector<const Expr*> WeightsOf(const Nest& nest, const Program& program) {
  std::vector<const Expr*> weights = TermsOf(nest);
  std::erase_if(weights, [&](const Expr* view) {
    return program.buffers[view->buffer].kind != Buffer::Kind::kConstant || !view->scales.empty() ||
           !view->layout.offset.is_constant() || !ir::AreConstant(view->layout.strides);
  });
  return weights;
}

bool Collides(const Nest& nest, size_t axis) {
  const auto varies = [&](const ExprRef& index) { return (AxesOf(*index) >> axis & 1) != 0; };
  return nest.dims[axis] != 1 && std::ranges::any_of(nest.stores, [&](const Store& store) {
           return store.place->layout.strides[axis] == 0 ||
                  std::ranges::any_of(store.place->operands, varies);
         });
}

bool Collides(const Nest& nest) {
  for (size_t axis = 0; axis < nest.dims.size(); ++axis) {
    if (Collides(nest, axis)) return true;
  }
  return false;
}

bool FillsBuffer(const Nest& nest, const Store& store, const Program& program) {
  const Expr& place = *store.place;
  return !store.combiner.has_value() && place.scales.empty() && place.layout.offset == 0 &&
         place.layout.IsDense(nest.dims) &&
         program.buffers[place.buffer].size == ir::Product(nest.dims);
}

void ForEachKernel(Statements& body, absl::FunctionRef<void(Statement&)> visit) {
  for (Statement& statement : body) {
    if (statement.kind == Statement::Kind::kKernel) {
      visit(statement);
    } else {
      for (Statements& inner : statement.blocks) ForEachKernel(inner, visit);
    }
  }
}

std::vector<const Statement*> KernelsOf(const Program& program) {
  std::vector<const Statement*> kernels;
  ForEachStatement(program.body, [&](const Statement& statement) {
    if (statement.kind == Statement::Kind::kKernel) kernels.push_back(&statement);
  });
  std::ranges::sort(kernels, {}, &Statement::site);
  return kernels;
}

bool Contains(const Statement& statement, absl::FunctionRef<bool(const Statement&)> is_wanted) {
  return is_wanted(statement) || std::ranges::any_of(statement.blocks, [&](const auto& block) {
           return std::ranges::any_of(
               block, [&](const Statement& inner) { return Contains(inner, is_wanted); });
         });
}

bool ContainsLoop(const Statement& statement) {
  return Contains(statement,
                  [](const Statement& part) { return part.kind == Statement::Kind::kWhile; });
}

ExprRef ViewOf(int buffer, Layout layout, const Program& program) {
  return Share({.opcode = Opcode::kView,
                .dtype = program.buffers[buffer].dtype,
                .buffer = buffer,
                .layout = std::move(layout)});
}

Statement Fill(int buffer, const Dims& dims, ExprRef value, const Program& program) {
  return {Statement::Kind::kNest,
          {dims,
           {{.place = ViewOf(buffer, Layout::Dense(dims), program),
             .value = std::move(value),
             .begins = true}}}};
}

Statement CopyOf(int from, int to, const Program& program) {
  const Dim& size = program.buffers[from].size;
  const Dims dims = size == 1 ? Dims() : Dims{size};
  return Fill(to, dims, ViewOf(from, Layout::Dense(dims), program), program);
}

int AddLike(int buffer, Program& program) {
  return program.AddBuffer(
      {Buffer::Kind::kTemporary, program.buffers[buffer].dtype, program.buffers[buffer].size});
}

}  // namespace runnel::schedule

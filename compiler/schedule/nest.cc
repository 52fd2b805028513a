#include "compiler/schedule/nest.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace runnel::schedule {
namespace {

bool HasLayout(const Expr& expr) {
  return expr.opcode == Opcode::kView || expr.opcode == Opcode::kIota;
}

struct Visitor {
  void Visit(const Expr& expr, const Dims& dims) {
    if (!seen.insert(&expr).second) return;
    visit(expr, dims);
    for (const ExprRef& operand : expr.operands)
      expr.axes.empty() ? Visit(*operand, dims) : Visit(*operand, ir::Join(dims, expr.axes));
  }

  absl::FunctionRef<void(const Expr&, const Dims&)> visit;
  std::unordered_set<const Expr*> seen = {};
};

struct Rewriter {
  ExprRef Rewrite(const ExprRef& expr, bool is_place) {
    if (const auto found = done.find(expr); found != done.end() && !is_place) return found->second;
    Expr copy = *expr;
    for (ExprRef& operand : copy.operands) operand = Rewrite(operand, false);
    return is_place ? replace(std::move(copy), true) : done[expr] = replace(std::move(copy), false);
  }

  absl::FunctionRef<ExprRef(Expr, bool)> replace;
  std::unordered_map<ExprRef, ExprRef> done = {};
};

bool Intersect(const std::set<int>& a, const std::set<int>& b) {
  return std::ranges::any_of(a, [&](int buffer) { return b.contains(buffer); });
}

}  // namespace

void ForEachExpr(const Nest& nest, absl::FunctionRef<void(const Expr&, const Dims&)> visit) {
  Visitor visitor = {visit};
  for (const Store& store : nest.stores) {
    visitor.Visit(*store.value, nest.dims);
    for (const ExprRef& index : store.place->operands) visitor.Visit(*index, nest.dims);
  }
}

void RewriteExprs(Nest& nest, absl::FunctionRef<ExprRef(Expr, bool)> replace) {
  Rewriter rewriter = {replace};
  for (Store& store : nest.stores) {
    store.value = rewriter.Rewrite(store.value, false);
    store.place = rewriter.Rewrite(store.place, true);
  }
}

const Expr* AnchorOf(const Nest& nest) {
  const Expr* anchor = nullptr;
  ForEachExpr(nest, [&](const Expr& expr, const Dims& /*dims*/) {
    if (expr.opcode == Opcode::kReduce || expr.opcode == Opcode::kDot) anchor = &expr;
  });
  return anchor;
}

bool HasMatMul(const Nest& nest) {
  const Expr* anchor = AnchorOf(nest);
  return anchor != nullptr && anchor->opcode == Opcode::kDot;
}

uint64_t AxesOf(const Expr& expr) {
  uint64_t axes = 0;
  const auto add = [&](const Expr& part, const Dims& /*dims*/) {
    for (size_t axis = 0; axis < part.layout.strides.size(); ++axis)
      axes |= uint64_t{part.layout.strides[axis] != 0} << axis;
  };
  Visitor{add}.Visit(expr, {});
  return axes;
}

std::optional<Nest> Reindex(const Nest& nest, const Dims& dims) {
  Nest result = nest;
  if (dims == nest.dims) return result;
  result.dims = dims;
  bool fits = true;
  RewriteExprs(result, [&](Expr expr, bool /*is_place*/) {
    if (!HasLayout(expr) || !fits) return Share(std::move(expr));
    const Dims& strides = expr.layout.strides;
    const std::optional<Layout> layout =
        ir::Compose(dims, Layout::Dense(dims), nest.dims,
                    {expr.layout.offset, ir::Part(strides, 0, nest.dims.size())});
    fits = layout.has_value();
    if (fits)
      expr.layout = {layout->offset,
                     ir::Join(layout->strides, ir::Part(strides, nest.dims.size()))};
    return Share(std::move(expr));
  });
  return fits ? std::optional(std::move(result)) : std::nullopt;
}

std::vector<Access> AccessesOf(const Nest& nest) {
  std::vector<Access> accesses;
  ForEachExpr(nest, [&](const Expr& expr, const Dims& dims) {
    if (expr.opcode == Opcode::kView) accesses.push_back({&expr, dims, false});
  });
  for (const Store& store : nest.stores) accesses.push_back({store.place.get(), nest.dims, true});
  return accesses;
}

bool AreAligned(const Nest& nest, const Expr& a, const Expr& b) {
  return a.scales.empty() && b.scales.empty() && a.layout == b.layout &&
         a.layout.strides.size() == nest.dims.size() && !ir::Repeats(nest.dims, a.layout);
}

Footprint::Footprint(const Statement& statement) {
  const auto add = [&](const Statement& part) {
    reads.insert(part.reads.begin(), part.reads.end());
    writes.insert(part.writes.begin(), part.writes.end());
    using enum Statement::Kind;
    may_stop |= part.kind == kCheck || part.kind == kWhile || part.kind == kCall;
    for (const Access& access : AccessesOf(part.nest)) {
      (access.writes ? writes : reads).insert(access.view->buffer);
      is_indexed |= !access.view->scales.empty();
    }
  };
  add(statement);
  for (const Statements& block : statement.blocks) ForEachStatement(block, add);
}

bool Footprint::ConflictsWith(const Footprint& other) const {
  return Intersect(writes, other.reads) || Intersect(writes, other.writes) ||
         Intersect(reads, other.writes);
}

int CodeSizeOf(const Expr& expr) { return ir::IsTranscendental(expr.opcode) ? 20 : 1; }

int CodeSizeOf(const Nest& nest) {
  int size = 0;
  ForEachExpr(nest, [&](const Expr& expr, const Dims& /*dims*/) { size += CodeSizeOf(expr); });
  return size;
}

double Nanoseconds(const Nest& nest, const Program& program, const Target& target) {
  const auto count = [&](const Dims& dims) {
    return static_cast<double>(program.Typical(ir::Product(dims)));
  };
  const Expr* anchor = AnchorOf(nest);
  double total = 1;
  const auto add = [&](const Expr& expr, const Dims& dims) {
    const double vectors =
        count(dims) / std::min(target.lanes(expr.dtype), target.lanes(DataType::kFloat32));
    if (expr.opcode == Opcode::kDot) {
      total += 0.25 * vectors * count(expr.axes);
    } else if (ir::CallsMathLibrary(expr.opcode, expr.dtype)) {
      total += 15 * count(dims);
    } else if (expr.opcode != Opcode::kConstant &&
               (dims.size() == nest.dims.size() || anchor->opcode != Opcode::kDot)) {
      const bool is_slow = ir::IsTranscendental(expr.opcode) || expr.opcode == Opcode::kDiv ||
                           expr.opcode == Opcode::kSqrt;
      total += vectors * (is_slow ? 5 : expr.opcode == Opcode::kView ? 1 : 0.25);
    }
  };
  ForEachExpr(nest, add);
  for (const Store& store : nest.stores) add(*store.place, nest.dims);
  return total;
}

}  // namespace runnel::schedule

#include "compiler/schedule/sink_producers.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

// The stores whose buffers the nest also reads at other points' elements.
std::vector<const Store*> HazardsOf(const Nest& nest) {
  const std::vector<Access> accesses = AccessesOf(nest);
  std::vector<const Store*> hazards;
  for (const Store& store : nest.stores) {
    const auto crosses = [&](const Access& access) {
      return !access.writes && access.view->buffer == store.place->buffer &&
             !AreAligned(nest, *access.view, *store.place);
    };
    if (std::ranges::any_of(accesses, crosses)) hazards.push_back(&store);
  }
  return hazards;
}

// The producer's value at the element that `at` gives each point of `dims`.
std::optional<ExprRef> ValueAt(Nest producer, const Dims& dims, const Layout& at) {
  const size_t rank = producer.dims.size();
  bool fits = true;
  RewriteExprs(producer, [&](Expr expr, bool is_place) {
    if (is_place || (expr.opcode != Opcode::kView && expr.opcode != Opcode::kIota))
      return Share(std::move(expr));
    const Dims& strides = expr.layout.strides;
    const std::optional<Layout> layout =
        ir::Compose(dims, at, producer.dims, {expr.layout.offset, ir::Part(strides, 0, rank)});
    fits &= layout.has_value();
    if (fits) expr.layout = {layout->offset, ir::Join(layout->strides, ir::Part(strides, rank))};
    return Share(std::move(expr));
  });
  return fits ? std::optional(producer.stores[0].value) : std::nullopt;
}

class Sinker {
 public:
  Sinker(Statements& body, int first_local, Program& program)
      : body_(body), first_local_(first_local), program_(program) {}

  void Run() {
    ForEachBlock(body_, [&](Statements& block) {
      for (size_t i = block.size(); i-- > 0;) {
        if (Sink(block, i)) block.erase(block.begin() + i);
      }
    });
    for (const int buffer : alternating_) Alternate(buffer);
  }

 private:
  int CountUsers(int buffer) const {
    int users = 0;
    ForEachStatement(body_, [&](const Statement& statement) {
      const auto is_buffer = [&](const Access& access) { return access.view->buffer == buffer; };
      users += std::ranges::count(statement.reads, buffer) > 0 ||
               std::ranges::any_of(AccessesOf(statement.nest), is_buffer);
    });
    return users;
  }

  bool Sink(Statements& block, size_t at) {
    const Nest& producer = block[at].nest;
    // Only the members of a row group have a reach yet, and those are joined already.
    if (block[at].reach != Reach::kThread) return false;
    if (producer.stores.size() != 1 || ir::Product(producer.dims) == 1 ||
        !FillsBuffer(producer, producer.stores[0], program_))
      return false;
    const int buffer = producer.stores[0].place->buffer;
    const Footprint own(block[at]);
    if (buffer < first_local_ || own.reads.contains(buffer)) return false;
    for (size_t i = at + 1; i < block.size(); ++i) {
      const Footprint other(block[i]);
      if (!other.reads.contains(buffer)) {
        if (own.ConflictsWith(other)) return false;
        continue;
      }
      if (block[i].kind != Kind::kNest || other.writes.contains(buffer) || CountUsers(buffer) != 2)
        return false;
      std::optional<Nest> joined = Join(producer, block[i].nest);
      if (!joined.has_value() && ir::Product(producer.dims) == ir::Product(block[i].nest.dims)) {
        if (const std::optional<Nest> reindexed = Reindex(block[i].nest, producer.dims))
          joined = Join(producer, *reindexed);
      }
      if (!joined.has_value()) return false;
      for (const Store* store : HazardsOf(*joined)) alternating_.insert(store->place->buffer);
      block[i].nest = *std::move(joined);
      return true;
    }
    return false;
  }

  std::optional<Nest> Join(const Nest& producer, Nest consumer) const {
    const int buffer = producer.stores[0].place->buffer;
    if (Collides(consumer) || consumer.stores[0].combiner.has_value()) return std::nullopt;
    std::vector<std::pair<Layout, ExprRef>> values;
    const auto find = [&](const Layout& layout) {
      return std::ranges::find(values, layout, &std::pair<Layout, ExprRef>::first);
    };
    for (const Access& access : AccessesOf(consumer)) {
      const Expr& view = *access.view;
      if (view.buffer != buffer) continue;
      if (!view.scales.empty() || access.dims.size() != consumer.dims.size() ||
          ir::Repeats(consumer.dims, view.layout))
        return std::nullopt;
      if (find(view.layout) != values.end()) continue;
      const std::optional<ExprRef> value = ValueAt(producer, consumer.dims, view.layout);
      if (!value.has_value()) return std::nullopt;
      values.emplace_back(view.layout, *value);
    }
    if (!ir::IsAtMost(ir::Product(consumer.dims) * std::ssize(values), ir::Product(producer.dims)))
      return std::nullopt;
    RewriteExprs(consumer, [&](Expr expr, bool /*is_place*/) {
      return expr.buffer == buffer ? find(expr.layout)->second : Share(std::move(expr));
    });
    const std::vector<const Expr*> reductions = ReductionsOf(consumer);
    const auto differs = [&](const Expr* reduce) { return reduce->axes != reductions[0]->axes; };
    const auto can_alternate = [&](const Store* store) {
      const auto is_same = [&](const Store& other) {
        return other.place->buffer == store->place->buffer;
      };
      return FillsBuffer(consumer, *store, program_) &&
             std::ranges::count_if(consumer.stores, is_same) == 1;
    };
    if (std::ranges::any_of(reductions, differs) || PartialBytesOf(consumer) > kMostPartialBytes ||
        !std::ranges::all_of(HazardsOf(consumer), can_alternate) || ir::Product(consumer.dims) == 1)
      return std::nullopt;
    return consumer;
  }

  // Moves the buffer to one of twice its size. A scalar says which half is current, and a nest with
  // a hazard stores to the other half, which then becomes current.
  void Alternate(int buffer) {
    const Dim size = program_.buffers[buffer].size;
    const int halves =
        program_.AddBuffer({Buffer::Kind::kTemporary, program_.buffers[buffer].dtype, size * 2});
    const int current = program_.AddBuffer({Buffer::Kind::kTemporary, DataType::kInt32, 1});
    const auto number = [](int32_t value) {
      return Share({.opcode = Opcode::kConstant,
                    .dtype = DataType::kInt32,
                    .literal = Tensor::Scalar(value)});
    };
    const auto half = [&](size_t rank, bool is_other) {
      const ExprRef index = ViewOf(current, Layout::Splat(rank), program_);
      return is_other ? Share({Opcode::kSub, DataType::kInt32, {number(1), index}}) : index;
    };
    const auto move_to_half = [&](Expr view, bool is_other) {
      view.buffer = halves;
      view.operands.push_back(half(view.layout.strides.size(), is_other));
      view.scales.push_back(size);
      return Share(std::move(view));
    };
    ForEachBlock(body_, [&](Statements& block) {
      for (Statement& statement : std::exchange(block, {})) {
        const bool flips = std::ranges::any_of(HazardsOf(statement.nest), [&](const Store* store) {
          return store->place->buffer == buffer && FillsBuffer(statement.nest, *store, program_);
        });
        RewriteExprs(statement.nest, [&](Expr expr, bool is_place) {
          return expr.buffer == buffer ? move_to_half(std::move(expr), flips && is_place)
                                       : Share(std::move(expr));
        });
        block.push_back(std::move(statement));
        if (flips) block.push_back(Fill(current, {}, half(0, /*is_other=*/true), program_));
      }
    });
    if (buffer < first_local_) {
      body_.insert(body_.begin(), CopyOf(buffer, halves, program_));
      Statement back = CopyOf(buffer, buffer, program_);
      back.nest.stores[0].value = move_to_half(*back.nest.stores[0].value, /*is_other=*/false);
      body_.push_back(std::move(back));
    }
    body_.insert(body_.begin(), Fill(current, {}, number(0), program_));
  }

  Statements& body_;
  const int first_local_;
  Program& program_;
  std::set<int> alternating_;
};

}  // namespace

void SinkProducers(Statements& body, int first_local, Program& program) {
  Sinker(body, first_local, program).Run();
}

}  // namespace runnel::schedule

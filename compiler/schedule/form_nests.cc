#include "compiler/schedule/form_nests.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/ir/aliases.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

using enum Opcode;
using ir::Instruction;
using ir::Value;
using Kind = Statement::Kind;

class Former {
 public:
  explicit Former(const ir::Module& module) {
    program_.symbols = module.symbols;
    Survey(module.body);
    for (const auto& parameter : module.body.parameters)
      program_.arguments.push_back(facts_[parameter.get()].buffer =
                                       NewBuffer(parameter->type, Buffer::Kind::kArgument));
    Form(module.body, program_.body, [&] {
      for (const Value* result : module.body.yields) {
        program_.result_types.push_back(result->type);
        Assign(program_.results.emplace_back(NewBuffer(result->type, Buffer::Kind::kResult)),
               result);
      }
    });
  }

  Program Finish() && { return std::move(program_); }

 private:
  struct Facts {
    int uses = 0;
    // `depth` and `code_size` measure the fused expression that computes the value.
    int depth = 0, code_size = 0;
    const Instruction* last_user = nullptr;
    // These are positions in the order of instructions: of the one that makes the value, and of the
    // first that updates it.
    int position = 0;
    std::optional<int> first_update;
    Statements* home = nullptr;
    int buffer = -1;
  };

  void Survey(const ir::Block& block) {
    for (const auto& it : block.instructions) {
      const int position = ++instructions_;
      for (const auto& result : it->results) facts_[result.get()].position = position;
      for (const Value* operand : it->operands) {
        ++facts_[operand].uses;
        facts_[operand].last_user = it.get();
      }
      for (const auto& inner : it->blocks) Survey(*inner);
      for (const Value* array : ir::ArraysUpdatedBy(*it)) {
        facts_[array].first_update =
            std::min(facts_[array].first_update.value_or(position), position);
      }
    }
    for (const Value* yield : block.yields) ++facts_[yield].uses;
  }

  int NewBuffer(const ir::Type& type, Buffer::Kind kind = Buffer::Kind::kTemporary) {
    return program_.AddBuffer({kind, type.dtype, type.size()});
  }

  ExprRef Load(int buffer, const Dims& dims, Layout layout, std::vector<ExprRef> indices = {},
               Dims scales = {}) const {
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] == 1) layout.strides[axis] = 0;
    }
    return Share({.opcode = kView,
                  .dtype = program_.buffers[buffer].dtype,
                  .operands = std::move(indices),
                  .buffer = buffer,
                  .layout = std::move(layout),
                  .scales = std::move(scales)});
  }

  // Returns the expression for the element of `value` at the position that `at` gives each point of
  // `dims`. `alone` says that the consumer has no other reader, so fusing `value` into it repeats
  // no work.
  ExprRef Read(const Value* value, const Dims& dims, const Layout& at, bool alone) {
    const Facts& facts = facts_[value];
    if (value->literal() != nullptr && value->type.size() == 1)
      return Share({.opcode = kConstant, .dtype = value->type.dtype, .literal = *value->literal()});
    if (facts.buffer < 0) {
      const bool may_compute =
          alone && facts.uses == 1 && facts.home == block_ && !ir::Repeats(dims, at);
      if (ExprRef expr = Compute(*value->source, dims, at, may_compute)) return expr;
    }
    return Load(BufferOf(value), dims, at);
  }

  std::vector<ExprRef> ReadAll(std::span<Value* const> values, const Dims& dims, const Layout& at,
                               bool alone) {
    std::vector<ExprRef> exprs;
    for (const Value* value : values)
      exprs.push_back(
          Read(value, dims, value->type.rank() == 0 ? Layout::Splat(dims.size()) : at, alone));
    return exprs;
  }

  // Returns the instruction as a fused expression, or null if its result must have a buffer.
  ExprRef Compute(const Instruction& it, const Dims& dims, const Layout& at, bool may_compute) {
    const DataType dtype = it.type().dtype;
    if (ir::IsElementwise(it.opcode))
      return may_compute ? Share({it.opcode, dtype, ReadAll(it.operands, dims, at, true)})
                         : nullptr;
    if (it.opcode != kView && it.opcode != kIota) return nullptr;
    const std::optional<Layout> layout = ir::Compose(dims, at, it.type().dims, it.layout);
    if (!layout.has_value()) return nullptr;
    if (it.opcode == kIota) return Share({.opcode = kIota, .dtype = dtype, .layout = *layout});
    if (it.scales.empty()) return Read(it.operands[0], dims, *layout, may_compute);
    return Load(BufferOf(it.operands[0]), dims, *layout,
                ReadAll(it.indices(), dims, at, may_compute), it.scales);
  }

  void AddNest(const Dims& dims, Store store) {
    block_->push_back({Kind::kNest, {dims, {std::move(store)}}});
  }

  // Gives `value` a buffer, in the block that defines it.
  int BufferOf(const Value* value) {
    Facts& facts = facts_[value];
    if (facts.buffer >= 0) return facts.buffer;
    const Instruction& it = *value->source;
    const Dims& dims = value->type.dims;
    if (it.opcode == kConstant)
      return facts.buffer = program_.AddBuffer({.kind = Buffer::Kind::kConstant,
                                                .dtype = value->type.dtype,
                                                .size = value->type.size(),
                                                .literal = it.literal,
                                                .weight = it.weight});
    if (ir::IsReshape(it)) return facts.buffer = BufferOf(it.operands[0]);
    const int buffer = NewBuffer(value->type);
    if (it.opcode != kUndefined && value->type.size() != 0) {
      Statements* const outer = std::exchange(block_, facts.home);
      const ExprRef element = it.opcode == kReduce ? Reduction(it)
                              : it.opcode == kDot  ? MatMul(it)
                                                   : Compute(it, dims, Layout::Dense(dims), true);
      AddNest(dims,
              {.place = Load(buffer, dims, Layout::Dense(dims)), .value = element, .begins = true});
      block_ = outer;
    }
    return facts.buffer = buffer;
  }

  // Makes `buffer` hold `value`.
  void Assign(int buffer, const Value* value) {
    if (value->MadeBy(kUndefined) != nullptr || value->type.size() == 0) return;
    const Dims& dims = value->type.dims;
    const ExprRef element = Read(value, dims, Layout::Dense(dims), true);
    if (element->opcode == kView && element->scales.empty() && element->layout.IsDense(dims) &&
        program_.buffers[element->buffer].size == value->type.size())
      return block_->push_back(
          {.kind = Kind::kCopy, .reads = {element->buffer}, .writes = {buffer}});
    AddNest(dims,
            {.place = Load(buffer, dims, Layout::Dense(dims)), .value = element, .begins = true});
  }

  ExprRef Reduction(const Instruction& it) {
    const Dims& dims = it.operands[0]->type.dims;
    return Share({.opcode = kReduce,
                  .dtype = it.type().dtype,
                  .operands = {Read(it.operands[0], dims, Layout::Dense(dims), true)},
                  .axes = ir::Part(dims, it.type().rank()),
                  .combiner = *it.combiner});
  }

  // A factor is read in place if one position and its strides say where it is. The columns of the
  // right one must be neighbours, unless it is a constant matrix, which will be packed.
  ExprRef Factor(const Value* value, const Dims& dims, const Layout& at, bool is_right) {
    ExprRef load = Read(value, dims, at, false);
    const size_t columns = dims.size() - 2;
    const auto is_uniform = [](const ExprRef& index) { return AxesOf(*index) == 0; };
    if (load->opcode == kView && std::ranges::all_of(load->operands, is_uniform)) {
      const bool packs = program_.buffers[load->buffer].kind == Buffer::Kind::kConstant &&
                         load->scales.empty() && dims.size() == 3 &&
                         ir::AreConstant(value->type.dims) &&
                         ir::AreConstant(load->layout.strides) && load->layout.offset.is_constant();
      if (!is_right || packs || dims[columns] == 1 || load->layout.strides[columns] == 1)
        return load;
    }
    return Load(BufferOf(value), dims, at);
  }

  ExprRef MatMul(const Instruction& it) {
    const Value *const a = it.operands[0], *const b = it.operands[1];
    const Dim &k = a->type.dims.back(), &n = b->type.dims.back();
    const Dims dims = ir::Join(it.type().dims, {{k}});
    const auto layout = [&](const Value* factor, const Dims& strides) {
      return Layout{0,
                    ir::Join(ir::Part(Layout::Dense(factor->type.dims).strides, 0, dims.size() - 3),
                             strides)};
    };
    return Share({.opcode = kDot,
                  .dtype = it.type().dtype,
                  .operands = {Factor(a, dims, layout(a, {k, 0, 1}), false),
                               Factor(b, dims, layout(b, {0, 1, n}), true)},
                  .axes = {k}});
  }

  void FormUpdate(const Instruction& it) {
    const Dims& dims = it.operands[1]->type.dims;
    const int buffer = facts_[it.result()].buffer = NewBuffer(it.type());
    const ExprRef value = Read(it.operands[1], dims, Layout::Dense(dims), true);
    const ExprRef place = Load(buffer, dims, it.layout,
                               ReadAll(it.indices(), dims, Layout::Dense(dims), true), it.scales);
    Assign(buffer, it.operands[0]);
    AddNest(dims, {place, value, it.combiner, it.operands[0]->MadeBy(kUndefined) != nullptr});
  }

  std::vector<int> AddResults(const Instruction& it) {
    std::vector<int> buffers;
    for (const auto& result : it.results)
      buffers.push_back(facts_[result.get()].buffer = NewBuffer(result->type));
    return buffers;
  }

  void FormLoop(const Instruction& it) {
    const std::vector<int> state = AddResults(it);
    for (size_t i = 0; i < state.size(); ++i) {
      Assign(state[i], it.operands[i]);
      for (const auto& block : it.blocks) facts_[block->parameters[i].get()].buffer = state[i];
    }
    Statement loop = {.kind = Kind::kWhile,
                      .blocks = std::vector<Statements>(2),
                      .site = static_cast<int>(program_.loops.size())};
    program_.loops.push_back(it.text.empty() ? "loop" : it.text);
    Form(*it.blocks[0], loop.blocks[0], [&] { loop.reads = {BufferOf(it.blocks[0]->yields[0])}; });
    Form(*it.blocks[1], loop.blocks[1], [&] {
      // The next state goes to new buffers first, because computing one part may read the old value
      // of another.
      std::vector<int> next;
      for (const Value* yield : it.blocks[1]->yields)
        Assign(next.emplace_back(NewBuffer(yield->type)), yield);
      for (size_t i = 0; i < state.size(); ++i)
        block_->push_back({.kind = Kind::kCopy, .reads = {next[i]}, .writes = {state[i]}});
    });
    block_->push_back(std::move(loop));
  }

  void FormConditional(const Instruction& it) {
    const std::vector<int> results = AddResults(it);
    Statement choice = {.kind = Kind::kConditional,
                        .reads = {BufferOf(it.operands[0])},
                        .blocks = std::vector<Statements>(it.blocks.size())};
    for (size_t branch = 0; branch < it.blocks.size(); ++branch) {
      Form(*it.blocks[branch], choice.blocks[branch], [&] {
        for (size_t i = 0; i < results.size(); ++i)
          Assign(results[i], it.blocks[branch]->yields[i]);
      });
    }
    block_->push_back(std::move(choice));
  }

  void FormCall(const Instruction& it) {
    Statement call = {.kind = Kind::kCall,
                      .writes = AddResults(it),
                      .site = static_cast<int>(program_.sites.size())};
    CallSite& site = program_.sites.emplace_back(CallSite{it.callee, {}, {}, it.operands.size()});
    for (const Value* operand : it.operands) {
      site.types.push_back(operand->type);
      call.reads.push_back(BufferOf(operand));
    }
    for (const auto& result : it.results) site.types.push_back(result->type);
    block_->push_back(std::move(call));
  }

  // Whether the value only goes into a reduction or a matmul that comes before `position`. Those
  // get their nests at once, as a decoder's attention does before its cache is updated.
  bool IsSummedBefore(const Value* value, int position) {
    constexpr int kMostSteps = 4;
    for (int step = 0; step < kMostSteps; ++step) {
      const Instruction* user = facts_[value].last_user;
      if (facts_[value].uses != 1 || user == nullptr) return false;
      if (user->opcode == kReduce || user->opcode == kDot)
        return facts_[user->result()].position < position;
      if (user->opcode != kView && !ir::IsElementwise(user->opcode)) return false;
      value = user->result();
    }
    return false;
  }

  // Whether the instruction views part of an array that is updated later. Such a view is read at
  // once. If it were fused into a later nest, the array's old elements would have to outlive the
  // update, which could then not be in place.
  bool ReadsPartOfUpdated(const Instruction& it) {
    if (it.opcode != kView) return false;
    const Value* array = ir::WithoutReshapes(it.operands[0]);
    const std::optional<int> update = facts_[array].first_update;
    if (!update.has_value() || facts_[array].buffer < 0 || IsSummedBefore(it.result(), *update))
      return false;
    // A gather or a broadcast may be larger than the array, and then cost more than its copy.
    return !ir::Repeats(it.type().dims, it.layout) ||
           program_.Typical(it.type().size()) < program_.Typical(array->type.size());
  }

  void FormValue(const Instruction& it) {
    constexpr int kMaxDepth = 32;
    Facts& facts = facts_[it.result()];
    facts.home = block_;
    facts.code_size = CodeSizeOf(Expr{it.opcode, it.type().dtype});
    for (const Value* operand : it.operands) {
      if (facts_[operand].buffer >= 0) continue;
      facts.depth = std::max(facts.depth, facts_[operand].depth + 1);
      facts.code_size += facts_[operand].code_size;
    }
    if (it.opcode == kReduce || it.opcode == kDot ||
        (ir::IsElementwise(it.opcode) && facts.uses > 1) || ReadsPartOfUpdated(it) ||
        facts.depth > kMaxDepth || facts.code_size > kMostNestSize)
      BufferOf(it.result());
  }

  void Form(const ir::Block& block, Statements& statements, absl::FunctionRef<void()> finish) {
    Statements* const outer = std::exchange(block_, &statements);
    for (const auto& it : block.instructions) {
      switch (it->opcode) {
        case kUpdate:
          FormUpdate(*it);
          break;
        case kWhile:
          FormLoop(*it);
          break;
        case kConditional:
          FormConditional(*it);
          break;
        case kLibraryCall:
          FormCall(*it);
          break;
        case kCheck:
          block_->push_back({.kind = Kind::kCheck, .reads = {BufferOf(it->operands[0])}});
          break;
        default:
          FormValue(*it);
      }
    }
    finish();
    block_ = outer;
  }

  Program program_;
  Statements* block_ = nullptr;
  int instructions_ = 0;
  std::unordered_map<const Value*, Facts> facts_;
};

}  // namespace

Program FormNests(const ir::Module& module) { return Former(module).Finish(); }

}  // namespace runnel::schedule

// Turns an expression into a TileProgram.

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/fusion/tile_program.h"
#include "kernels/fusion/grid.h"

namespace runnel::fusion {
namespace {

using Kind = Expression::Kind;

template <DataType kNarrow>
void Widen(const void* in, void* out, int64_t count) {
  WidenToFloat(kNarrow, static_cast<const uint16_t*>(in), static_cast<float*>(out), count);
}

template <DataType kNarrow>
void Narrow(const void* in, void* out, int64_t count) {
  NarrowFromFloat(kNarrow, static_cast<const float*>(in), static_cast<uint16_t*>(out), count);
}

CastLoop FindConversion(DataType from, DataType to) {
  using enum DataType;
  if (from == kFloat32 && to == kFloat16) return Narrow<kFloat16>;
  if (from == kFloat32 && to == kBfloat16) return Narrow<kBfloat16>;
  if (from == kFloat16 && to == kFloat32) return Widen<kFloat16>;
  if (from == kBfloat16 && to == kFloat32) return Widen<kBfloat16>;
  return FindCastLoop(from, to);
}

}  // namespace

class TileProgram::Compiler {
 public:
  explicit Compiler(const Grid& grid) : grid_(grid) {
    program_.columns_ = grid.axes[grid.column_axis];
  }

  std::optional<TileProgram> Run(const Expression& expression, int64_t most_rows) && {
    if (expression.dtype != DataType::kFloat32) return std::nullopt;
    const std::optional<int> result = Add(expression);
    if (!result.has_value()) return std::nullopt;
    WholeRows(*result);
    AssignBuffers(most_rows);
    return std::move(program_);
  }

 private:
  std::vector<Instruction>& instructions() { return program_.instructions_; }

  int Append(Instruction it, double nanoseconds_each) {
    for (const Access& access : it.accesses) {
      it.varies_by_row |= access.row_stride != 0;
      it.varies_by_column |= access.column_stride != 0;
    }
    for (const int operand : it.operands) {
      it.varies_by_row |= instructions()[operand].varies_by_row;
      it.varies_by_column |=
          instructions()[operand].varies_by_column && it.opcode != Opcode::kReduce;
    }
    program_.nanoseconds_per_row_ +=
        nanoseconds_each * static_cast<double>(it.varies_by_column ? program_.columns_ : 1);
    instructions().push_back(std::move(it));
    return static_cast<int>(instructions().size()) - 1;
  }

  int WholeRows(int value) {
    if (instructions()[value].varies_by_column) return value;
    return Append({.opcode = Opcode::kRepeat,
                   .dtype = DataType::kFloat32,
                   .operands = {value},
                   .varies_by_column = true},
                  0.1);
  }

  std::optional<int> Add(const Expression& expression) {
    if (const auto found = values_.find(&expression); found != values_.end()) return found->second;
    const std::optional<int> value =
        kPlainTypes.contains(expression.dtype) ? Translate(expression) : std::nullopt;
    return values_[&expression] = value;
  }

  std::optional<int> Translate(const Expression& expression) {
    switch (expression.kind) {
      case Kind::kLoad:
      case Kind::kPosition:
      case Kind::kJoin:
        return AddRead(expression);
      case Kind::kElementwise:
        return AddElementwise(expression);
      case Kind::kScores:
        if (std::exchange(has_scores_, true)) return std::nullopt;
        return Append({Opcode::kScores, DataType::kFloat32, {}, true, true}, 0);
      case Kind::kReduction:
      case Kind::kSoftmax:
        return AddOverRows(expression);
      case Kind::kWeightedSum:
        break;
    }
    return std::nullopt;
  }

  std::optional<int> AddRead(const Expression& expression) {
    Instruction it = {.opcode = Opcode::kJoin, .dtype = expression.dtype, .ends = expression.ends};
    bool fits = true;
    ForEachPart(expression, [&](const Expression& part) {
      if (part.kind == Kind::kJoin) return;
      const std::optional<Ints> strides = StridesAlong(part.layout, grid_.axes);
      fits = fits && strides.has_value();
      if (!fits) return;
      it.accesses.push_back({part.input, part.constant, part.layout.offset(),
                             (*strides)[grid_.row_axis], (*strides)[grid_.column_axis], *strides});
    });
    if (!fits) return std::nullopt;
    if (expression.kind == Kind::kPosition) it.opcode = Opcode::kPosition;
    if (expression.kind == Kind::kLoad)
      it.opcode = it.accesses[0].column_stride > 1 ? Opcode::kGather : Opcode::kView;
    const double nanoseconds = it.opcode == Opcode::kGather ? 0.6 : 0.05;
    return Append(std::move(it), nanoseconds);
  }

  std::optional<int> AddElementwise(const Expression& expression) {
    Instruction it = {.opcode = Opcode::kSelect, .dtype = expression.dtype};
    for (const ExpressionRef& operand : expression.operands) {
      const std::optional<int> value = Add(*operand);
      if (!value.has_value()) return std::nullopt;
      it.operands.push_back(*value);
    }
    const DataType from = expression.operands[0]->dtype;
    bool has_loop = ElementSize(it.dtype) == sizeof(float);
    if (expression.op == "Cast") {
      it.opcode = Opcode::kCast;
      has_loop = (it.cast = FindConversion(from, it.dtype)) != nullptr;
    } else if (it.operands.size() == 1) {
      it.opcode = Opcode::kUnary;
      has_loop = (it.unary = FindUnaryLoop(expression.op, from)).run != nullptr;
    } else if (it.operands.size() == 2) {
      it.opcode = Opcode::kBinary;
      // The loops here have no way to report a division of integers by zero.
      has_loop = (it.binary = FindBinaryLoop(expression.op, from)).run != nullptr &&
                 (expression.op != "RealDiv" || from == DataType::kFloat32);
    }
    return has_loop ? std::optional(Append(std::move(it), 0.08)) : std::nullopt;
  }

  std::optional<int> AddOverRows(const Expression& expression) {
    const bool reduces = expression.kind == Kind::kReduction;
    const int64_t columns = program_.columns_;
    const std::optional<int> operand = Add(*expression.operands[0]);
    if (!operand.has_value() || !WorksOnRowsOf(expression, grid_)) return std::nullopt;
    const auto [entry, is_new] = over_rows_.try_emplace({expression.op, *operand});
    if (!is_new) return entry->second;
    Instruction it = {
        reduces ? Opcode::kReduce : Opcode::kSoftmax, DataType::kFloat32, {WholeRows(*operand)}};
    const bool is_mean = expression.op == "Mean";
    it.reduce = FindReduceLoops(is_mean ? "Sum" : expression.op, it.dtype);
    it.divisor = is_mean ? static_cast<float>(columns) : 1;
    it.softmax = FindSoftmaxLoop(it.dtype);
    return entry->second = Append(std::move(it), reduces ? 10 : 0.4);
  }

  // An op overwrites an operand that has its own form and no later use. The result goes straight
  // to the output.
  void AssignBuffers(int64_t most_rows) {
    constexpr int64_t kCacheLine = 64;
    std::vector<Instruction>& all = instructions();
    std::vector<size_t> last_uses(all.size());
    for (size_t i = 0; i < all.size(); ++i) {
      for (const int operand : all[i].operands) last_uses[operand] = i;
    }
    const auto allocate = [&](int64_t bytes) {
      return std::exchange(program_.scratch_bytes_,
                           program_.scratch_bytes_ + RoundUp(bytes, kCacheLine));
    };
    for (size_t i = 0; i < all.size(); ++i) {
      Instruction& it = all[i];
      if (it.opcode == Opcode::kView) continue;
      const auto donor = std::ranges::find_if(it.operands, [&](int operand) {
        const Instruction& source = all[operand];
        return last_uses[operand] == i && source.opcode != Opcode::kView &&
               source.dtype == it.dtype && source.varies_by_row == it.varies_by_row &&
               source.varies_by_column == it.varies_by_column;
      });
      const bool is_result = i + 1 == all.size() && it.varies_by_row;
      if (it.opcode == Opcode::kScores || is_result) {
        it.buffer = kOutput;
      } else if (donor != it.operands.end()) {
        it.buffer = all[*donor].buffer;
      } else {
        it.buffer = allocate((it.varies_by_row ? most_rows : 1) *
                             (it.varies_by_column ? program_.columns_ : 1) *
                             static_cast<int64_t>(ElementSize(it.dtype)));
      }
    }
    program_.spare_buffer_ = allocate(most_rows * program_.columns_ * int64_t{sizeof(float)});
  }

  const Grid& grid_;
  TileProgram program_;
  bool has_scores_ = false;
  absl::flat_hash_map<const Expression*, std::optional<int>> values_;
  std::map<std::pair<std::string_view, int>, int> over_rows_;
};

std::optional<TileProgram> TileProgram::Compile(const Expression& expression, const Grid& grid,
                                                int64_t most_rows) {
  return Compiler(grid).Run(expression, most_rows);
}

}  // namespace runnel::fusion

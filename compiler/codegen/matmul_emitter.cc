#include "compiler/codegen/matmul_emitter.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "compiler/schedule/nest.h"

namespace runnel::codegen {
namespace {

using schedule::Expr;

// Runs `body` for the position of each element that is not zero, in order.
void ForEachNonzero(Code elements, DataType dtype, Code count, absl::FunctionRef<void(Code)> body) {
  Function& f = elements.function();
  ForVectors({f.Index(0), count}, 64, [&](Code first, int lanes) {
    const Code flags = Load(Advance(elements, dtype, first), dtype, lanes) != 0;
    const Variable left(f(LLVMBuildBitCast(f.builder(), flags.value(),
                                           LLVMIntTypeInContext(f.context(), lanes), ""))
                            .Cast(LLVMZExt, first.type()));
    f.While([&] { return left.Get() != 0; },
            [&] {
              const Code bits = left.Get(), is_never_zero = f.Index(0) == 0;
              body(first + f.CallIntrinsic("llvm.cttz", {bits.type()}, {bits, is_never_zero}));
              left.Set(bits & (bits - 1));
            });
  });
}

class MatMulEmitter {
 public:
  MatMulEmitter(const schedule::Nest& nest, const ElementEmitter& point, Memory& memory,
                const schedule::Target& target)
      : nest_(nest),
        matmul_(*schedule::AnchorOf(nest)),
        point_(point),
        memory_(memory),
        f_(memory.function()),
        lanes_(target.lanes(matmul_.dtype)) {}

  void Emit(Range rows, Range columns) {
    // The columns' remainder is that of the whole matmul, since tasks take whole panels.
    const int panel = nest_.tile.columns;
    const ir::Dim& total = nest_.dims.back();
    const Code panels = columns.count / panel, tail = columns.begin + panels * panel,
               rest = columns.count - panels * panel;
    if (!total.is_constant() || total.constant() >= panel)
      f_.For(columns.begin, panels, panel, 1, [&](Code column) { EmitPanel(rows, column, panel); });
    if (!total.is_constant())
      return ForVectors({tail, rest}, lanes_,
                        [&](Code column, int width) { EmitPanel(rows, column, width); });
    const int width = static_cast<int>(total.constant() % panel);
    if (width > 0) f_.If(rest > 0, [&] { EmitPanel(rows, tail, width); });
  }

 private:
  void EmitPanel(Range rows, Code column, int width) {
    for (int height = nest_.tile.rows;;
         height = static_cast<int>(rows.count.constant().value_or(height / 2))) {
      const Code tiles = rows.count / height;
      f_.For(rows.begin, tiles, height, 1, [&](Code row) { EmitTile(row, height, column, width); });
      rows = {rows.begin + tiles * height, rows.count - tiles * height};
      if (height == 1 || rows.count.constant() == 0) return;
    }
  }

  // Returns how far a vector of a tile's weights lies from the first vector of the same row.
  int64_t OffsetOfVector(int vector) const {
    const int64_t column = int64_t{vector} * lanes_, panel = nest_.tile.panel_columns;
    if (panel == 0) return column;
    return column / panel * panel * matmul_.axes[0].constant() + column % panel;
  }

  // Returns the sums of each row of the tile, a vector at a time.
  std::vector<Code> Multiply(Code row, int height, Code column, int width) {
    const Expr &a = *matmul_.operands[0], &b = *matmul_.operands[1];
    const DataType dtype = matmul_.dtype;
    const int vectors = static_cast<int>(CeilDiv(width, lanes_)), count = height * vectors;
    const Code depth = memory_.Emit(matmul_.axes[0]);
    // Each multiply-add waits for the previous one on its accumulator. A small tile therefore
    // rotates among several sets of accumulators, to keep the multipliers busy.
    const int turns =
        nest_.tile.skips_zeros
            ? 1
            : static_cast<int>(std::bit_floor(std::clamp<uint64_t>(
                  8 / count, 1,
                  std::max<int64_t>(memory_.program().Typical(matmul_.axes[0]) / 2, 1))));
    const auto lanes_of = [&](int vector) { return std::min(lanes_, width - vector * lanes_); };
    std::vector<Variable> sums;
    for (int i = 0; i < turns * count; ++i)
      sums.emplace_back(f_(LLVMConstNull(VectorOf(f_.TypeOf(dtype), lanes_of(i % vectors)))));

    ElementEmitter corner = point_.At(row).At(column);
    const Code left = corner.AddressOf(a), right = corner.AddressOf(b);
    const Code row_stride = memory_.Emit(a.layout.strides.end()[-3]),
               left_stride = memory_.Emit(a.layout.strides.back()),
               right_stride = memory_.Emit(b.layout.strides.back());
    const auto step = [&](Code k, int turn) {
      const Code left_k = Advance(left, dtype, k * left_stride),
                 right_k = Advance(right, dtype, k * right_stride);
      std::vector<Code> weights;
      for (int v = 0; v < vectors; ++v)
        weights.push_back(
            Load(Advance(right_k, dtype, f_.Index(OffsetOfVector(v))), dtype, lanes_of(v)));
      f_.contracts = true;
      for (int r = 0; r < height; ++r) {
        const Code x = Load(Advance(left_k, dtype, row_stride * r), dtype, 1);
        for (int v = 0; v < vectors; ++v) {
          const Variable& sum = sums[turn * count + r * vectors + v];
          sum.Set(x * weights[v] + sum.Get());
        }
      }
      f_.contracts = false;
    };
    constexpr int kMostUnrolledSteps = 32;
    const Code rounds = depth / turns;
    if (nest_.tile.skips_zeros) {
      ForEachNonzero(left, dtype, depth, [&](Code k) { step(k, 0); });
    } else {
      f_.For(f_.Index(0), rounds, turns, std::max(kMostUnrolledSteps / (turns * count), 1),
             [&](Code k) {
               for (int turn = 0; turn < turns; ++turn) step(k + turn, turn);
             });
    }
    if (turns > 1)
      f_.For(rounds * turns, depth - rounds * turns, 1, 1, [&](Code k) { step(k, 0); });

    std::vector<Code> totals;
    for (const Variable& sum : sums) totals.push_back(sum.Get());
    for (; std::ssize(totals) > count; totals.resize(totals.size() / 2)) {
      for (size_t i = 0; i < totals.size() / 2; ++i)
        totals[i] = totals[i] + totals[i + totals.size() / 2];
    }
    return totals;
  }

  void EmitTile(Code row, int height, Code column, int width) {
    const DataType dtype = matmul_.dtype;
    const std::vector<Code> sums = Multiply(row, height, column, width);
    const int64_t vectors = std::ssize(sums) / height;
    const auto finish = [&](Code r, Code offset, Code sum) {
      ElementEmitter element = point_.At(row + r).At(column + offset, sum.lanes());
      element.Define(matmul_, sum);
      element.EmitStores(nest_.stores);
    };
    constexpr int64_t kMostUnrolledSize = 200;
    if (CodeSizeOf(nest_) * std::ssize(sums) <= kMostUnrolledSize) {
      for (int64_t i = 0; i < std::ssize(sums); ++i)
        finish(f_.Index(i / vectors), f_.Index(i % vectors * lanes_), sums[i]);
      return;
    }
    // A long epilogue becomes a loop over the spilled sums, so that its code is emitted only once.
    if (spill_.value() == nullptr)
      spill_ = f_.Allocate(
          LLVMArrayType2(f_.TypeOf(dtype), int64_t{nest_.tile.rows} * nest_.tile.columns), 64);
    for (int64_t i = 0; i < std::ssize(sums); ++i)
      Store(Advance(spill_, dtype, f_.Index(i * lanes_)), dtype, sums[i]);
    f_.For(f_.Index(0), f_.Index(height), 1, 1, [&](Code r) {
      ForVectors({f_.Index(0), f_.Index(width)}, lanes_, [&](Code offset, int lanes) {
        finish(r, offset,
               Load(Advance(spill_, dtype, r * (vectors * lanes_) + offset), dtype, lanes));
      });
    });
  }

  const schedule::Nest& nest_;
  const Expr& matmul_;
  const ElementEmitter& point_;
  Memory& memory_;
  Function& f_;
  const int lanes_;
  Code spill_;
};

}  // namespace

void EmitMatMul(const schedule::Nest& nest, const ElementEmitter& point, Range rows, Range columns,
                Memory& memory, const schedule::Target& target) {
  MatMulEmitter(nest, point, memory, target).Emit(rows, columns);
}

}  // namespace runnel::codegen

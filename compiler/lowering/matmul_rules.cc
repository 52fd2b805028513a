#include <algorithm>
#include <map>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/lib/matmul.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/einsum_op.h"
#include "framework/ops/matmul_ops.h"
#include "framework/ops/precision.h"

namespace runnel::lowering {
namespace {

bool SuitsKernel(Op& op, const MatMulPlan& plan) {
  // A GPU's schedule decides for itself which matmuls go to the library.
  if (op.context().gpu != nullptr) return false;
  const int64_t matrices =
      plan.batch.size == 0 ? 0 : plan.batch.OffsetOf(1, plan.batch.size - 1) + 1;
  const bool has_narrow_factors = PrecisionOf(op.node().attrs) != Precision::kExact &&
                                  RepaysNarrowFactors(plan.m, 1, plan.k, plan.n);
  return !op.context().stands_alone &&
         (IsLargeMatMul(plan.m, plan.k, plan.n) || has_narrow_factors ||
          OnlyKernelsShare(op.input(1), matrices));
}

Array Matrices(Array x, bool transposed) {
  Axes order = AxisRange(0, x.rank());
  if (transposed) std::swap(order.end()[-1], order.end()[-2]);
  return Transpose(x, order);
}

absl::Status MatMul(Op& op) {
  const auto& plan = op.plan<MatMulPlan>();
  const Array a = Matrices(op.input(0), plan.transpose_a),
              b = Matrices(op.input(1), plan.transpose_b);
  const Dims a_batch = ir::Part(a.dims(), 0, a.rank() - 2),
             b_batch = ir::Part(b.dims(), 0, b.rank() - 2);
  if (op.node().Is("BatchMatMul")) op.assume().Equal(a_batch, b_batch);
  const Dims batch = op.BroadcastDims({a_batch, b_batch});
  const Dim m = a.dims().end()[-2], k = a.dims().back(), n = b.dims().back();
  op.assume().Equal(k, b.dims().end()[-2]);
  const Epilogue epilogue = Epilogue::FromAttrs(op.node().attrs);
  const Array residual = op.input(op.num_inputs() - 1);
  Dims dims = ir::Join(batch, Dims{m, n});
  if (epilogue.has_bias) op.assume().Equal(n, op.input(2).size());
  if (epilogue.has_normalization) {
    op.assume().Equal(Dims{Epilogue::kNormalizationRows, n},
                      op.input(epilogue.normalization_input()).dims());
  }
  if (epilogue.has_residual) dims = op.BroadcastDims({dims, residual.dims()});
  if (SuitsKernel(op, plan)) return CallKernel(op, {dims});

  Array y = Multiply(
      BroadcastTo(a, ir::Join(batch, Dims{m, k})),
      ir::Product(b_batch) == 1 ? Reshape(b, {k, n}) : BroadcastTo(b, ir::Join(batch, Dims{k, n})));
  if (epilogue.has_bias) y = y + BroadcastTo(op.input(2), y.dims());
  if (epilogue.has_normalization)
    y = Normalize(y, op.input(epilogue.normalization_input()), epilogue.divides);
  if (epilogue.has_residual) y = BroadcastTo(y, dims) + BroadcastTo(residual, dims);
  return op.Return(Activate(epilogue.activation, y, epilogue.alpha));
}

class Einsum {
 public:
  explicit Einsum(Op& op)
      : op_(op), labels_(op.plan<EinsumPlan>().labels), output_(labels_.back()) {
    for (int i = 0; i < op.num_inputs(); ++i) {
      for (size_t axis = 0; axis < labels_[i].size(); ++axis) {
        const Dim& own = op.input(i).dims()[axis];
        Dim& size = sizes_.try_emplace(labels_[i][axis], own).first->second;
        if (labels_[i][axis] < 0) size = op.BroadcastDims({{size}, {own}})[0];
        if (labels_[i][axis] >= 0) op.assume().Equal(size, own);
      }
    }
  }

  absl::Status Lower() {
    if (op_.plan<EinsumPlan>().clears_output) return Unimplemented("its output repeats a label");
    if (op_.num_inputs() == 1) return op_.Return(Arrange(0, output_));
    if (SuitsKernel(op_, op_.plan<EinsumPlan>().product)) return CallKernel(op_, {DimsOf(output_)});
    Labels batch, rows, columns, terms;
    for (const int label : output_)
      (!Has(labels_[1], label) ? rows : Has(labels_[0], label) ? batch : columns).push_back(label);
    for (const auto& [label, size] : sizes_) {
      if (Has(labels_[0], label) && Has(labels_[1], label) && !Has(output_, label))
        terms.push_back(label);
    }
    std::ranges::sort(terms, {}, [&](int label) { return PlaceOf(labels_[0], label); });
    const auto matrices = [&](int input, const Labels& down, const Labels& across) {
      return Reshape(
          Arrange(input, Join(Join(batch, down), across)),
          ir::Join(DimsOf(batch), Dims{ir::Product(DimsOf(down)), ir::Product(DimsOf(across))}));
    };
    const Labels order = Join(Join(batch, rows), columns);
    const Array product =
        Reshape(Multiply(matrices(0, rows, terms), matrices(1, terms, columns)), DimsOf(order));
    return op_.Return(Spread(product, DimsOf(output_), PlacesOf(output_, order)));
  }

 private:
  using Labels = std::vector<int>;

  static size_t PlaceOf(const Labels& order, int label) {
    return std::ranges::find(order, label) - order.begin();
  }
  static bool Has(const Labels& labels, int label) {
    return PlaceOf(labels, label) < labels.size();
  }
  static Labels Join(Labels a, const Labels& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
  }
  static Axes PlacesOf(const Labels& order, const Labels& labels) {
    Axes places;
    for (const int label : labels) places.push_back(PlaceOf(order, label));
    return places;
  }

  Dims DimsOf(const Labels& labels) const {
    Dims dims;
    for (const int label : labels) dims.push_back(sizes_.at(label));
    return dims;
  }

  // Returns an input with its axes in the order of `kept`, summed over its other axes.
  Array Arrange(int input, const Labels& kept) {
    Labels order = kept;
    for (const int label : labels_[input]) {
      if (!Has(order, label)) order.push_back(label);
    }
    const Array x = Spread(op_.input(input), DimsOf(order), PlacesOf(order, labels_[input]));
    if (order.size() == kept.size()) return x;
    return Reduce(Opcode::kAdd, Cast(x, op_.output_dtype()), AxisRange(kept.size(), order.size()));
  }

  Op& op_;
  const std::vector<Labels>& labels_;
  const Labels& output_;
  std::map<int, Dim> sizes_;
};

}  // namespace

void AddMatMulRules(Rules& rules) {
  rules.Add({"MatMul", "BatchMatMul", "BatchMatMulV2", WithEpilogue("MatMul"),
             WithEpilogue("BatchMatMulV2")},
            {MatMul, ir::kArithmeticTypes});
  rules.Add({"Einsum"}, {[](Op& op) { return Einsum(op).Lower(); }, ir::kArithmeticTypes});
}

}  // namespace runnel::lowering

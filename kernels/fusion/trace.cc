#include "kernels/fusion/trace.h"

#include <algorithm>
#include <any>
#include <utility>

#include "common_runtime/executor/plan.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/block_copy.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/einsum_op.h"
#include "framework/ops/matmul_ops.h"
#include "framework/ops/op_kinds.h"
#include "framework/ops/transfer_ops.h"

namespace runnel::fusion {
namespace {

using Kind = Expression::Kind;
using Labels = std::vector<int>;

// With these limits, no position overflows, even with a matmul's depth as a further axis.
constexpr int64_t kMostElements = int64_t{1} << 38, kLongestAxis = int64_t{1} << 24;

struct Value {
  Shape shape;
  ExpressionRef expression = nullptr;
  const Tensor* tensor = nullptr;  // Only inputs and constants have a tensor.
};

bool IsModest(const Shape& shape) {
  return shape.num_elements() > 0 && shape.num_elements() <= kMostElements;
}

ExpressionRef Apply(std::string_view op, DataType dtype, std::vector<ExpressionRef> operands) {
  return Share(
      {.kind = Kind::kElementwise, .dtype = dtype, .operands = std::move(operands), .op = op});
}

ExpressionRef Load(const Tensor& tensor, int input) {
  if (tensor.size() == 0) return nullptr;
  return Share({.kind = Kind::kLoad,
                .dtype = tensor.dtype(),
                .layout = Layout::Dense(tensor.size()),
                .input = input,
                .constant = input < 0 ? tensor : Tensor()});
}

ExpressionRef Position(const Shape& shape, int64_t offset, const Ints& strides) {
  if (std::ranges::any_of(shape.dims(), [](int64_t size) { return size > kLongestAxis; }))
    return nullptr;
  return Share({.kind = Kind::kPosition,
                .dtype = DataType::kInt32,
                .layout = Layout(offset, shape.dims(), strides)});
}

Ints UnitStep(int rank, int axis) {
  Ints strides(rank, 0);
  strides[axis] = 1;
  return strides;
}

ExpressionRef Spread(const Value& value, const Shape& shape) {
  if (value.shape.num_elements() == shape.num_elements()) return value.expression;
  return Select(value.expression, {0, shape.dims(), BroadcastStrides(value.shape, shape.rank())});
}

ExpressionRef OverRows(Kind kind, std::string_view op, ExpressionRef x, int64_t rows,
                       int64_t length) {
  return Share({.kind = kind,
                .operands = {std::move(x)},
                .op = op,
                .layout = Layout::Dense(kind == Kind::kSoftmax ? rows * length : rows),
                .rows = rows,
                .length = length});
}

// An Einsum describes any matmul by the labels of its axes.
struct Einsum {
  // Walks a tensor whose axes have the labels `own`, along the labels of `order`.
  std::optional<Layout> Walk(const Labels& own, const Shape& shape, const Labels& order) const {
    if (std::ranges::any_of(own, [&](int label) { return std::ranges::count(order, label) != 1; }))
      return std::nullopt;
    const Ints strides = shape.Strides();
    Layout layout;
    for (const int label : order) {
      int64_t stride = 0;
      for (int axis = 0; axis < shape.rank(); ++axis)
        stride += own[axis] == label && shape.dim(axis) > 1 ? strides[axis] : 0;
      layout = layout.Then(SizeOf(label), stride);
    }
    return layout;
  }

  ExpressionRef Arrange(int operand, const Labels& order) const {
    const std::optional<Layout> layout = Walk(labels[operand], values[operand].shape, order);
    return layout.has_value() ? Select(values[operand].expression, *layout) : nullptr;
  }

  int64_t SizeOf(int label) const {
    int64_t size = 1;
    for (int operand = 0; operand < 2; ++operand) {
      for (size_t axis = 0; axis < labels[operand].size(); ++axis) {
        if (labels[operand][axis] == label)
          size = std::max(size, values[operand].shape.dims()[axis]);
      }
    }
    return size;
  }

  // Returns the label of `some` that `others` lacks, if there is exactly one.
  static std::optional<int> OnlyIn(Labels some, const Labels& others) {
    std::erase_if(some, [&](int label) { return std::ranges::count(others, label) > 0; });
    return some.size() == 1 ? std::optional(some[0]) : std::nullopt;
  }

  ExpressionRef AsScores() const {
    const std::optional<int> depth = OnlyIn(labels[0], labels[2]);
    if (!depth.has_value() || SizeOf(*depth) > kLongestAxis) return nullptr;
    Labels order = labels[2];
    order.push_back(*depth);
    return Share({.kind = Kind::kScores,
                  .operands = {Arrange(0, order), Arrange(1, order)},
                  .length = SizeOf(*depth)});
  }

  ExpressionRef AsWeightedSum(int weights, const Shape& output) const {
    const Shape& shape = values[weights].shape;
    const std::optional<int> across = OnlyIn(labels[2], labels[weights]);
    if (!across.has_value() || shape.rank() == 0 || SizeOf(*across) > kLongestAxis ||
        OnlyIn(labels[weights], labels[2]) != labels[weights].back() ||
        Walk(labels[weights], shape, labels[weights]) != Layout::Dense(shape.num_elements()))
      return nullptr;
    Labels order = labels[weights], sums = order;
    order.push_back(*across);
    sums.back() = *across;
    const std::optional<Layout> layout =
        Walk(sums, shape.WithDim(shape.rank() - 1, SizeOf(*across)), labels[2]);
    if (!layout.has_value() || layout->size() != output.num_elements()) return nullptr;
    return Share({.kind = Kind::kWeightedSum,
                  .operands = {values[weights].expression, Arrange(1 - weights, order)},
                  .layout = *layout,
                  .rows = shape.num_elements() / shape.back(),
                  .length = shape.back(),
                  .width = SizeOf(*across)});
  }

  std::span<const Value> values;
  std::vector<Labels> labels;  // The lists are those of the two operands, and then of the output.
};

// Finds the expressions of one node's outputs.
class NodeTracer {
 public:
  NodeTracer(const Node& node, std::span<const Value> inputs, const std::any& plan)
      : node_(node), inputs_(inputs), plan_(plan) {}

  ExpressionRef Output(int index, const Shape& shape) const {
    if (!IsModest(shape) || inputs_.empty()) return nullptr;
    if (IsReshape(node_.op)) return inputs_[0].expression;
    if (node_.Is("ConcatV2")) return Join(shape);
    if (const auto* copies = std::any_cast<CopyPlan>(&plan_)) return Copy(*copies, index, shape);
    if (IsFusibleElementwise(node_.op)) return Elementwise(shape);
    if (node_.Is("Cumsum")) return RunningCount(shape);
    if (node_.Is("MatrixBandPart")) return Band(shape);
    if (dtype() != DataType::kFloat32 || index > 0 || !IsModest(inputs_[0].shape)) return nullptr;
    if (IsMatMul(node_.op)) return inputs_.size() == 2 ? MatMul(shape) : nullptr;
    if (node_.Is("Softmax")) return OverLastAxis(Kind::kSoftmax);
    if (IsFusibleReduction(node_.op)) return Reduction();
    return node_.Is("FusedBatchNormV3") ? BatchNorm(shape) : nullptr;
  }

 private:
  DataType dtype() const { return node_.output_types[0]; }

  // Returns the value of a scalar operand, which the shape function may not have read.
  std::optional<int64_t> Integer(int index) const {
    const Tensor* value = ConstantValue(node_.inputs[index]);
    return value != nullptr && value->size() == 1 ? std::optional(value->IntAt(0)) : std::nullopt;
  }

  std::optional<int> Axis(int index) const {
    const std::optional<int64_t> axis = Integer(index);
    if (!axis.has_value()) return std::nullopt;
    const absl::StatusOr<int> normalized = NormalizeAxis(*axis, inputs_[0].shape.rank());
    return normalized.ok() ? std::optional(*normalized) : std::nullopt;
  }

  ExpressionRef Copy(const CopyPlan& plan, int index, const Shape& shape) const {
    if (node_.def->updates_first_input) return nullptr;
    for (const BlockCopy& copy : plan.copies) {
      if (copy.output != index || copy.input == BlockCopy::kZeros ||
          Layout(copy.to.offset, copy.dims, copy.to.strides) != Layout::Dense(shape.num_elements()))
        continue;
      const Layout from(copy.from.offset, copy.dims, copy.from.strides);
      const Value& source = inputs_[copy.input];
      return from == Layout::Dense(source.shape.num_elements()) ? source.expression
                                                                : Select(source.expression, from);
    }
    return nullptr;
  }

  // Each part's layout is extended to the whole shape, but the join reads a part only within its
  // own range.
  ExpressionRef Join(const Shape& shape) const {
    const std::optional<int> axis = Axis(node_.num_inputs() - 1);
    if (!axis.has_value()) return nullptr;
    Expression join = {.kind = Kind::kJoin,
                       .dtype = dtype(),
                       .operands = {Position(shape, 0, UnitStep(shape.rank(), *axis))}};
    int64_t begin = 0;
    for (const Value& part : inputs_.first(inputs_.size() - 1)) {
      if (part.shape.num_elements() == 0) continue;
      if (part.expression == nullptr || part.expression->kind != Kind::kLoad ||
          part.shape.rank() != shape.rank())
        return nullptr;
      Expression load = *part.expression;
      Layout outer = load.layout;
      Ints strides(shape.rank());
      for (int i = shape.rank() - 1; i >= 0; --i) {
        const std::optional<int64_t> stride = outer.TakeLast(part.shape.dim(i));
        if (!stride.has_value()) return nullptr;
        strides[i] = *stride;
      }
      load.layout = Layout(outer.offset() - begin * strides[*axis], shape.dims(), strides);
      join.operands.push_back(Share(std::move(load)));
      join.ends.push_back(begin += part.shape.dim(*axis));
    }
    return Share(std::move(join));
  }

  ExpressionRef Elementwise(const Shape& shape) const {
    std::vector<ExpressionRef> operands;
    for (const Value& input : inputs_) {
      if (Broadcast(input.shape, shape) != shape) return nullptr;
      operands.push_back(Spread(input, shape));
    }
    if (node_.Is("Cast") && node_.input_types[0] == dtype()) return operands[0];
    return Apply(node_.op, dtype(), std::move(operands));
  }

  // Keras makes a causal mask from the cumulative sums of a matrix of ones.
  ExpressionRef RunningCount(const Shape& shape) const {
    const ExpressionRef& x = inputs_[0].expression;
    const std::optional<int> axis = Axis(1);
    if (x == nullptr || x->kind != Kind::kLoad || dtype() != DataType::kInt32 ||
        !axis.has_value() || std::ranges::any_of(x->layout.axes(), &Layout::Axis::stride) ||
        node_.attrs["reverse"].boolean())
      return nullptr;
    const int first = node_.attrs["exclusive"].boolean() ? 0 : 1;
    return Apply("Mul", dtype(), {x, Position(shape, first, UnitStep(shape.rank(), *axis))});
  }

  ExpressionRef Band(const Shape& shape) const {
    const auto number = [&](int64_t n) { return Position(shape, n, Ints(shape.rank(), 0)); };
    ExpressionRef band = inputs_[0].expression;
    for (const int side : {1, 2}) {
      const std::optional<int64_t> most = Integer(side);
      if (!most.has_value()) return nullptr;
      if (*most < 0) continue;
      // The count depends on two positions that each vary along one axis, so a tile costs only
      // their comparison.
      const int near = shape.rank() - side, far = shape.rank() - 3 + side;
      const ExpressionRef is_inside =
          Apply("LessEqual", DataType::kBool,
                {Position(shape, 0, UnitStep(shape.rank(), far)),
                 Position(shape, std::min(*most, kLongestAxis), UnitStep(shape.rank(), near))});
      band =
          dtype() == DataType::kBool
              ? Apply("LogicalAnd", dtype(), {is_inside, band})
              : Apply("SelectV2", dtype(), {is_inside, band, Apply("Cast", dtype(), {number(0)})});
    }
    return band;
  }

  ExpressionRef OverLastAxis(Kind kind) const {
    const Shape& shape = inputs_[0].shape;
    return OverRows(kind, node_.op, inputs_[0].expression, shape.num_elements() / shape.back(),
                    shape.back());
  }

  ExpressionRef Reduction() const {
    return Axis(1) == inputs_[0].shape.rank() - 1 ? OverLastAxis(Kind::kReduction) : nullptr;
  }

  // Keras 2 exports a layer normalization as a batch normalization with one channel for each row.
  ExpressionRef BatchNorm(const Shape& shape) const {
    if (!node_.attrs["is_training"].boolean() || node_.attrs["data_format"].text() != "NCHW" ||
        shape.dim(0) != 1)
      return nullptr;
    const int64_t rows = shape.dim(1), length = shape.ElementsFrom(2);
    const auto per_row = [&](const ExpressionRef& x) {
      return Select(x, Layout::Dense(rows).Then(length, 0));
    };
    const auto mean = [&](ExpressionRef x) {
      return per_row(OverRows(Kind::kReduction, "Mean", std::move(x), rows, length));
    };
    const auto apply = [&](std::string_view op, std::vector<ExpressionRef> operands) {
      return Apply(op, dtype(), std::move(operands));
    };
    const ExpressionRef epsilon =
        Spread({{}, Load(Tensor::Scalar(node_.attrs["epsilon"].real()), -1)}, shape);
    const ExpressionRef centered =
        apply("Sub", {inputs_[0].expression, mean(inputs_[0].expression)});
    const ExpressionRef deviation =
        apply("Sqrt", {apply("AddV2", {mean(apply("Square", {centered})), epsilon})});
    const ExpressionRef factor = apply("RealDiv", {per_row(inputs_[1].expression), deviation});
    return apply("AddV2", {apply("Mul", {centered, factor}), per_row(inputs_[2].expression)});
  }

  std::vector<Labels> MatMulLabels(const Shape& shape) const {
    if (const auto* einsum = std::any_cast<EinsumPlan>(&plan_)) return einsum->labels;
    const auto& plan = std::any_cast<const MatMulPlan&>(plan_);
    constexpr int kRows = 0, kColumns = 1, kDepth = 2;
    const auto matrices = [](const Shape& of, int down, int across, bool is_transposed) {
      Labels labels;
      for (int label = 2 - of.rank(); label < 0; ++label) labels.push_back(label);
      labels.insert(labels.end(), {is_transposed ? across : down, is_transposed ? down : across});
      return labels;
    };
    return {matrices(inputs_[0].shape, kRows, kDepth, plan.transpose_a),
            matrices(inputs_[1].shape, kDepth, kColumns, plan.transpose_b),
            matrices(shape, kRows, kColumns, false)};
  }

  ExpressionRef MatMul(const Shape& shape) const {
    if (inputs_[0].expression == nullptr || inputs_[1].expression == nullptr) return nullptr;
    const Einsum einsum = {inputs_, MatMulLabels(shape)};
    const Labels& output = einsum.labels[2];
    if (std::ranges::any_of(output,
                            [&](int label) { return std::ranges::count(output, label) > 1; }))
      return nullptr;
    for (const int operand : {0, 1}) {
      if (FindPart(*inputs_[operand].expression, Kind::kScores) != nullptr)
        return einsum.AsWeightedSum(operand, shape);
    }
    return einsum.AsScores();
  }

  const Node& node_;
  const std::span<const Value> inputs_;
  const std::any& plan_;
};

// Returns whether the nodes are in topological order. Passes leave a definition in that order, but
// one from a file may not be.
bool IsInOrder(const Region& definition) {
  for (int i = 0; i < std::ssize(definition.arguments); ++i) {
    if (definition.arguments[i]->id != i) return false;
  }
  return std::ranges::all_of(definition.graph.nodes(), [](const Node* node) {
    return std::ranges::all_of(node->inputs, [&](const Edge& input) {
      return input.node->id < node->id && input.index < input.node->num_outputs();
    });
  });
}

class Tracer {
 public:
  Tracer(const Region& definition, std::span<const Tensor* const> inputs)
      : values_(definition.graph.size()) {
    if (!IsInOrder(definition)) return;
    for (int i = 0; i < std::ssize(inputs); ++i)
      values_[definition.arguments[i]->id] = {{inputs[i]->shape(), Load(*inputs[i], i), inputs[i]}};
    for (const Node* node : definition.graph.nodes()) {
      if (node->Is(kArgumentOp) || node == definition.sink) continue;
      if (!AddNode(*node)) return;
    }
    if (definition.results().size() != 1) return;
    Edge result = definition.results()[0];
    if (result.node->Is("Shape")) result = result.node->inputs[0];
    trace_.shape = ValueOf(result).shape;
    trace_.expression = ValueOf(definition.results()[0]).expression;
  }

  Trace Finish() && { return std::move(trace_); }

 private:
  const Value& ValueOf(const Edge& edge) const { return values_[edge.node->id][edge.index]; }

  // Returns whether the node's shapes are known.
  bool AddNode(const Node& node) {
    if (const Tensor* constant = ConstantValue({const_cast<Node*>(&node), 0})) {
      values_[node.id] = {{constant->shape(), Load(*constant, -1), constant}};
      return true;
    }
    trace_.uses_device |= node.on_device;
    if (node.on_device && (node.Is(kCopyToDeviceOp) || node.Is(kCopyToHostOp))) {
      const Value& source = ValueOf(node.inputs[0]);
      values_[node.id] = {{source.shape, source.expression}};
      return true;
    }
    if (!node.status.ok() || node.def == nullptr || node.def->effect != Effect::kNone ||
        !node.def->shape_function)
      return false;
    std::vector<Value> inputs;
    for (const Edge& input : node.inputs) inputs.push_back(ValueOf(input));
    std::vector<ShapeContext::Input> described;
    for (const Value& input : inputs) described.push_back({&input.shape, nullptr});
    for (const int index : ShapeValueInputs(node)) {
      if ((described[index].value = inputs[index].tensor) == nullptr) return false;
      const Node& source = *node.inputs[index].node;
      if (source.Is(kArgumentOp)) trace_.inputs_read.push_back(source.id);
    }
    std::vector<Shape> shapes(node.num_outputs(), Shape::UnknownRank());
    std::any plan;
    ShapeContext context(node.attrs, described, shapes, &plan);
    if (!node.def->shape_function(context).ok()) return false;
    const NodeTracer tracer(node, inputs, plan);
    for (int i = 0; i < node.num_outputs(); ++i) {
      if (!shapes[i].CheckConcrete().ok()) return false;
      values_[node.id].push_back({shapes[i], tracer.Output(i, shapes[i])});
    }
    return true;
  }

  std::vector<std::vector<Value>> values_;  // By node id.
  Trace trace_;
};

}  // namespace

Trace TraceDefinition(const Region& definition, std::span<const Tensor* const> inputs) {
  return Tracer(definition, inputs).Finish();
}

}  // namespace runnel::fusion

#include "common_runtime/legalize/xla_graph_ops.h"

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/formats/xla_dimensions.h"
#include "common_runtime/legalize/xla_body.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/contraction.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/indexing.h"
#include "framework/ops/xla/linalg.h"
#include "framework/ops/xla/reduction.h"
#include "framework/ops/xla/sort.h"
#include "framework/ops/xla/windows.h"

namespace runnel {
namespace {

using xla::Dims;
using xla::Value;
using xla::Values;
using Results = absl::StatusOr<Values>;

struct XlaOp {
  absl::StatusOr<Dims> List(int input) const {
    return ToDims(x[input], node.def->inputs[input].name);
  }
  // Reads the inputs from `first` on into `lists`.
  absl::Status Lists(int first, std::initializer_list<Dims*> lists) const {
    for (Dims* list : lists) {
      ASSIGN_OR_RETURN(*list, List(first++));
    }
    return absl::OkStatus();
  }
  absl::StatusOr<xla::Body> Body(std::string_view attr) const {
    return BodyOfFunction(library, node.attrs[attr].function());
  }
  const std::string& dimension_numbers() const { return node.attrs["dimension_numbers"].text(); }

  const Node& node;
  const Values& x;
  const FunctionLibrary& library;
};

absl::StatusOr<int64_t> ConstantInteger(const Value& x, std::string_view role) {
  const std::optional<Ints> numbers = xla::ToInts(x.elements().value_or(Dims()));
  if (!numbers.has_value() || numbers->size() != 1)
    return InvalidArgument("%s must be a constant scalar", role);
  return numbers->front();
}

Results One(const absl::StatusOr<Value>& result) {
  return result.ok() ? Results(Values{*result}) : result.status();
}

Results Dot(const XlaOp& op) {
  ASSIGN_OR_RETURN(const xla::DotAxes axes, ParseDotAxes(op.dimension_numbers()));
  return One(DotGeneral(op.x[0], op.x[1], axes, op.node.output_types[0]));
}

Results Conv(const XlaOp& op) {
  ASSIGN_OR_RETURN(xla::ConvolutionSpec spec, ParseConvolutionAxes(op.dimension_numbers()));
  xla::Windows& w = spec.windows;
  Dims padding;
  RETURN_IF_ERROR(op.Lists(2, {&w.strides, &padding, &w.base_dilations, &w.dilations}));
  w.SetPadding(padding);
  ASSIGN_OR_RETURN(spec.feature_groups, ConstantInteger(op.x[6], "feature_group_count"));
  if (op.node.Is("XlaConvV2")) spec.batch_groups = op.node.attrs["batch_group_count"].integer();
  return One(Convolve(op.x[0], op.x[1], spec, op.node.output_types[0]));
}

Results Gather(const XlaOp& op) {
  ASSIGN_OR_RETURN(const xla::IndexingAxes axes, ParseIndexingAxes(op.dimension_numbers()));
  ASSIGN_OR_RETURN(const Dims sizes, op.List(2));
  return One(Gather(op.x[0], op.x[1], sizes, axes));
}

Results Scatter(const XlaOp& op) {
  ASSIGN_OR_RETURN(const xla::IndexingAxes axes, ParseIndexingAxes(op.dimension_numbers()));
  ASSIGN_OR_RETURN(const xla::Body body, op.Body("update_computation"));
  return Scatter({op.x[0]}, op.x[1], {op.x[2]}, axes, body);
}

Results Pad(const XlaOp& op) {
  xla::Padding padding;
  RETURN_IF_ERROR(op.Lists(2, {&padding.low, &padding.high, &padding.interior}));
  return One(Pad(op.x[0], op.x[1], padding));
}

Results Reduce(const XlaOp& op) {
  const std::span<const int64_t> axes = op.node.attrs["dimensions_to_reduce"].integers();
  const auto middle = op.x.begin() + op.node.num_outputs();
  ASSIGN_OR_RETURN(const xla::Body body, op.Body("reducer"));
  return Reduce(Values(op.x.begin(), middle), Values(middle, op.x.end()),
                Ints(axes.begin(), axes.end()), body);
}

Results ReduceWindow(const XlaOp& op) {
  xla::Windows w;
  Dims padding;
  RETURN_IF_ERROR(op.Lists(2, {&w.sizes, &w.strides, &w.base_dilations, &w.dilations, &padding}));
  w.SetPadding(padding);
  ASSIGN_OR_RETURN(const xla::Body body, op.Body("computation"));
  return ReduceWindow({op.x[0]}, {op.x[1]}, w, body);
}

Results SelectAndScatter(const XlaOp& op) {
  const Dims ones(op.x[0].rank(), 1);
  xla::Windows w = {.base_dilations = ones, .dilations = ones};
  Dims padding;
  RETURN_IF_ERROR(op.Lists(1, {&w.sizes, &w.strides, &padding}));
  w.SetPadding(padding);
  ASSIGN_OR_RETURN(const xla::Body select, op.Body("select"));
  ASSIGN_OR_RETURN(const xla::Body scatter, op.Body("scatter"));
  return One(SelectAndScatter(op.x[0], op.x[4], op.x[5], w, select, scatter));
}

Results SortByFirst(const XlaOp& op) {
  return Sort(op.x, -1, {[](const Values& x) { return Values{OrderKey(x[0]) < OrderKey(x[1])}; }});
}

Results VariadicSort(const XlaOp& op) {
  ASSIGN_OR_RETURN(const int64_t axis, ConstantInteger(op.x.back(), "the dimension"));
  ASSIGN_OR_RETURN(const xla::Body precedes, op.Body("comparator"));
  return Sort(Values(op.x.begin(), op.x.end() - 1), axis, precedes);
}

// Adds axes of size 1 to the operand of lower rank, so that TensorFlow's broadcasting lines it up.
Results BroadcastHelper(const XlaOp& op) {
  ASSIGN_OR_RETURN(const Dims listed, op.List(2));
  const std::optional<Ints> axes = xla::ToInts(listed);
  if (!axes.has_value()) return InvalidArgument("broadcast_dims must be constant");
  Values pair = {op.x[0], op.x[1]};
  const bool is_left_lower = pair[0].rank() < pair[1].rank();
  Value& lower = pair[is_left_lower ? 0 : 1];
  Dims dims(pair[is_left_lower ? 1 : 0].rank(), 1);
  if (axes->empty() && (lower.rank() == 0 || lower.rank() == std::ssize(dims))) return pair;
  RETURN_IF_ERROR(xla::CheckAxes(*axes, std::ssize(dims), "broadcast_dims"));
  if (std::ssize(*axes) != lower.rank())
    return InvalidArgument("broadcast_dims needs an entry for each axis of %v", lower.shape());
  for (int64_t i = 0; i < lower.rank(); ++i) dims[(*axes)[i]] = lower.dim(i);
  lower = Reshape(lower, dims);
  return pair;
}

Results SetDimensionSize(const XlaOp& op) {
  ASSIGN_OR_RETURN(const int64_t axis, ConstantInteger(op.x[1], "dim_index"));
  ASSIGN_OR_RETURN(const Dims size, op.List(2));
  return One(Truncate(op.x[0], axis, size));
}

Results ReducePrecision(const XlaOp& op) {
  return Values{ReducePrecision(op.x[0], op.node.attrs["exponent_bits"].integer(),
                                op.node.attrs["mantissa_bits"].integer())};
}

Results SelfAdjointEig(const XlaOp& op) {
  RETURN_IF_ERROR(CheckMatrices(op.x[0]));
  const Values eig = SelfAdjointEig(op.x[0], op.node.attrs["lower"].boolean());
  return Values{Convert(eig[0], op.x[0].dtype()), eig[1]};
}

Results Svd(const XlaOp& op) {
  RETURN_IF_ERROR(CheckMatrices(op.x[0]));
  const Values svd = Svd(op.x[0], /*is_full=*/true);
  return Values{Convert(svd[0], op.x[0].dtype()), svd[1], svd[2]};
}

const auto& Builders() {
  static const auto* const builders =
      new absl::flat_hash_map<std::string_view, Results (*)(const XlaOp&)>{
          {"XlaBroadcastHelper", BroadcastHelper},
          {"XlaConv", Conv},
          {"XlaConvV2", Conv},
          {"XlaDot", Dot},
          {"XlaDotV2", Dot},
          {"XlaGather", Gather},
          {"XlaKeyValueSort", SortByFirst},
          {"XlaPad", Pad},
          {"XlaReduce", Reduce},
          {"XlaReducePrecision", ReducePrecision},
          {"XlaReduceWindow", ReduceWindow},
          {"XlaScatter", Scatter},
          {"XlaSelectAndScatter", SelectAndScatter},
          {"XlaSelfAdjointEig", SelfAdjointEig},
          {"XlaSetDynamicDimensionSize", SetDimensionSize},
          {"XlaSort", SortByFirst},
          {"XlaSvd", Svd},
          {"XlaVariadicReduce", Reduce},
          {"XlaVariadicReduceV2", Reduce},
          {"XlaVariadicSort", VariadicSort},
      };
  return *builders;
}

}  // namespace

bool IsXlaGraphOp(const Node& node) {
  return node.status.ok() && node.op.starts_with("Xla") && Builders().contains(node.op);
}

absl::StatusOr<xla::Values> BuildXlaGraphOp(const Node& node, const xla::Values& operands,
                                            const FunctionLibrary& library) {
  return Builders().at(node.op)({node, operands, library});
}

}  // namespace runnel

// Converters for the operations that move elements, with static and with dynamic shapes.

#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/indexing.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::stablehlo {
namespace {

// Returns the sizes that an operand lists, with any dynamic one replaced by the static size that
// the result's type declares.
absl::StatusOr<Dims> ResultDims(Op& op, size_t operand) {
  ASSIGN_OR_RETURN(Dims dims, op.Sizes(operand));
  for (int axis = 0; axis < op.shape().rank() && axis < std::ssize(dims); ++axis) {
    if (op.shape().dim(axis) != kUnknownDim && !dims[axis].is_static())
      dims[axis] = op.shape().dim(axis);
  }
  return dims;
}

// Adds the converters for an operation and for its dynamic form, which takes the result's shape as
// a last operand.
template <Results (*kBuild)(Op&, const Dims&)>
void AddStaticAndDynamic(Converters& converters, std::string_view name,
                         std::string_view dynamic_name, size_t operands) {
  const auto fixed = [](Op& op) -> Results {
    // In a function of scalars, these operations go from a scalar to a scalar, and so change
    // nothing.
    if (op.importer().is_mapping()) return op.operands();
    ASSIGN_OR_RETURN(const Dims dims, op.DeclaredDims());
    return kBuild(op, dims);
  };
  const auto dynamic = [operands](Op& op) -> Results {
    ASSIGN_OR_RETURN(const Dims dims, ResultDims(op, operands));
    return kBuild(op, dims);
  };
  converters[name] = {.build = fixed, .least_operands = operands, .is_elementwise = operands > 0};
  converters[dynamic_name] = {dynamic, operands + 1};
}

Results Reshape(Op& op, const Dims& dims) {
  const Value& x = op.operand(0);
  if (!Compatible(x.shape().num_elements(), xla::ToShape(dims).num_elements()))
    return InvalidArgument("cannot reshape %v to %v", x.shape(), xla::ToShape(dims));
  return Values{xla::Reshape(x, dims)};
}

Results BroadcastInDim(Op& op, const Dims& dims) {
  return One(BroadcastInDim(op.operand(0), dims, op.Integers("broadcast_dimensions")));
}

Results Iota(Op& op, const Dims& dims) {
  const int64_t axis = op.Integer("iota_dimension");
  RETURN_IF_ERROR(xla::CheckAxes(Ints{axis}, std::ssize(dims), "iota_dimension"));
  return Values{xla::Iota(op.builder(), op.dtype(), dims, axis)};
}

Results BroadcastLeading(Op& op) {
  const Value& x = op.operand(0);
  const Dims dims = xla::Join(op.Numbers("broadcast_sizes"), x.dims());
  return One(
      BroadcastInDim(x, dims, xla::AxisRange(std::ssize(dims) - x.rank(), std::ssize(dims))));
}

Results Transpose(Op& op) {
  const Ints order = op.Integers("permutation");
  RETURN_IF_ERROR(xla::CheckAxes(order, op.operand(0).rank(), "the permutation"));
  if (std::ssize(order) != op.operand(0).rank()) return InvalidArgument("the permutation is short");
  return Values{xla::Transpose(op.operand(0), order)};
}

Results Reverse(Op& op) {
  const Ints axes = op.Integers("dimensions");
  RETURN_IF_ERROR(xla::CheckAxes(axes, op.operand(0).rank(), "the dimensions"));
  return Values{xla::Reverse(op.operand(0), axes)};
}

Results Slice(Op& op) {
  return One(xla::Slice(op.operand(0), op.Numbers("start_indices"), op.Numbers("limit_indices"),
                        op.Numbers("strides")));
}

// If a slice's limits are computed as its starts plus some lengths, returns those lengths. Unlike
// the limits, they are known when the slice is compiled.
const Value* LengthsOfSlice(const Op& op) {
  const std::vector<ValueId>& ids = op.operation().operands;
  const Operation* sum = ids.size() == 4 ? op.importer().SourceOf(ids[2]) : nullptr;
  if (sum == nullptr || sum->name != "add" || sum->operands.size() != 2 ||
      sum->operands[0] != ids[1])
    return nullptr;
  const Values& term = op.importer().ValuesOf(sum->operands[1]);
  return term.size() == 1 ? term.data() : nullptr;
}

Results RealDynamicSlice(Op& op) {
  ASSIGN_OR_RETURN(const Dims starts, ToDims(op.operand(1), "start_indices"));
  ASSIGN_OR_RETURN(const Dims limits, ToDims(op.operand(2), "limit_indices"));
  ASSIGN_OR_RETURN(const Dims strides, ToDims(op.operand(3), "strides"));
  const Value& x = op.operand(0);
  const bool is_dense = std::ranges::count(strides, xla::Dim(1)) == x.rank();
  if (xla::ToInts(starts).has_value() || !is_dense || starts.size() != limits.size())
    return One(xla::Slice(x, starts, limits, strides));
  // JAX spells a dynamic_slice of a dynamic size like this, and the starts may depend on the data.
  Values scalars;
  Dims sizes;
  for (size_t axis = 0; axis < starts.size(); ++axis) {
    scalars.push_back(ToValue(op.builder(), DataType::kInt64, starts[axis]));
    sizes.push_back(limits[axis] - starts[axis]);
  }
  if (const Value* lengths = LengthsOfSlice(op)) {
    ASSIGN_OR_RETURN(sizes, ToDims(*lengths, "the sizes"));
  }
  return One(DynamicSlice(x, scalars, sizes));
}

Results DynamicSlice(Op& op) {
  return One(
      DynamicSlice(op.operand(0), op.Operands(1, op.operands().size()), op.Numbers("slice_sizes")));
}

Results DynamicUpdateSlice(Op& op) {
  return One(
      DynamicUpdateSlice(op.operand(0), op.operand(1), op.Operands(2, op.operands().size())));
}

Results Pad(Op& op) {
  return One(xla::Pad(op.operand(0), op.operand(1),
                      {op.Numbers("edge_padding_low"), op.Numbers("edge_padding_high"),
                       op.Numbers("interior_padding")}));
}

Results DynamicPad(Op& op) {
  xla::Padding padding;
  ASSIGN_OR_RETURN(padding.low, ToDims(op.operand(2), "edge_padding_low"));
  ASSIGN_OR_RETURN(padding.high, ToDims(op.operand(3), "edge_padding_high"));
  ASSIGN_OR_RETURN(padding.interior, ToDims(op.operand(4), "interior_padding"));
  return One(xla::Pad(op.operand(0), op.operand(1), padding));
}

Results GetDimensionSize(Op& op) {
  const int64_t axis = op.Integer("dimension");
  RETURN_IF_ERROR(xla::CheckAxes(Ints{axis}, op.operand(0).rank(), "the dimension"));
  return Values{ToValue(op.builder(), DataType::kInt32, op.operand(0).dim(axis))};
}

Results SetDimensionSize(Op& op) {
  ASSIGN_OR_RETURN(const Dims size, op.Sizes(1));
  return One(Truncate(op.operand(0), op.Integer("dimension"), size));
}

Results Gather(Op& op) {
  xla::IndexingAxes axes = {.window = op.Integers("offset_dims"),
                            .collapsed = op.Integers("collapsed_slice_dims"),
                            .indexed = op.Integers("start_index_map"),
                            .index_vector = op.Integer("index_vector_dim")};
  if (op.operation().version > 1) {
    axes.operand_batching = op.Integers("operand_batching_dims");
    axes.indices_batching = op.Integers("start_indices_batching_dims");
  }
  ASSIGN_OR_RETURN(const Dims sizes,
                   op.operands().size() > 2 ? op.Sizes(2) : op.Numbers("slice_sizes"));
  return One(xla::Gather(op.operand(0), op.operand(1), sizes, axes));
}

Results Scatter(Op& op) {
  xla::IndexingAxes axes = {.window = op.Integers("update_window_dims"),
                            .collapsed = op.Integers("inserted_window_dims"),
                            .indexed = op.Integers("scatter_dims_to_operand_dims"),
                            .index_vector = op.Integer("index_vector_dim")};
  if (op.operation().version > 1) {
    axes.operand_batching = op.Integers("input_batching_dims");
    axes.indices_batching = op.Integers("scatter_indices_batching_dims");
  }
  const size_t count = op.num_results();
  if (op.operands().size() != 2 * count + 1) return InvalidArgument("its operands do not pair up");
  return xla::Scatter(op.Promoted(0), op.operand(count), op.Promoted(count + 1), axes, op.Body(0),
                      op.Integer("unique_indices") != 0);
}

Results TorchIndexSelect(Op& op) {
  const Edge axis = op.builder().Constant(Tensor::Scalar(op.Integer("dim")));
  return One(op.Declared(
      op.builder().Add("GatherV2", {op.operand(0).edge(), AsIndex(op.operand(1)).edge(), axis},
                       {{"batch_dims", op.Integer("batch_dims")}})));
}

}  // namespace

void AddShapeConverters(Converters& converters) {
  AddStaticAndDynamic<BroadcastInDim>(converters, "broadcast_in_dim", "dynamic_broadcast_in_dim",
                                      1);
  AddStaticAndDynamic<Iota>(converters, "iota", "dynamic_iota", 0);
  AddStaticAndDynamic<Reshape>(converters, "reshape", "dynamic_reshape", 1);
  converters["broadcast"] = {BroadcastLeading};
  converters["concatenate"] = {
      [](Op& op) { return One(Concatenate(op.operands(), op.Integer("dimension"))); }};
  converters["dynamic_gather"] = {Gather, 3};
  converters["dynamic_pad"] = {DynamicPad, 5};
  converters["dynamic_slice"] = {DynamicSlice};
  converters["dynamic_update_slice"] = {DynamicUpdateSlice, 2};
  converters["gather"] = {Gather, 2};
  converters["get_dimension_size"] = {GetDimensionSize};
  converters["pad"] = {Pad, 2};
  converters["real_dynamic_slice"] = {RealDynamicSlice, 4};
  converters["reverse"] = {Reverse};
  converters["scatter"] = {.build = Scatter, .least_operands = 3, .least_regions = 1};
  converters["set_dimension_size"] = {SetDimensionSize, 2};
  converters["slice"] = {Slice};
  converters["torch_index_select"] = {TorchIndexSelect, 2};
  converters["transpose"] = {Transpose};
}

}  // namespace runnel::stablehlo

#include "framework/ops/parsing/example_ops.h"

#include <string>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {

namespace {

// The features that share a layout and a map. Each of their kinds of output is one list.
struct Group {
  FeatureLayout layout;
  bool is_list;
  int keys;
  std::string_view types_attr;
  std::string_view detail_attr;  // Has the shapes, the number of features, or the splits' types.
  int fallback = 0;
};

absl::Status CheckDense(const ShapeContext& c, const FeaturePlan& feature, bool is_sequence) {
  const Shape& shape = feature.shape;
  const bool pads = feature.is_padded() && !is_sequence;
  if (!shape.has_rank() || !shape.From(pads ? 1 : 0).CheckConcrete().ok())
    return InvalidArgument("dense feature %d cannot have the shape %v", feature.index, shape);
  if (feature.is_list) return absl::OkStatus();
  const Shape& fallback = c.input(feature.fallback);
  const int64_t size = fallback.num_elements();
  if (size == kUnknownDim || (pads ? size == 1 : size == 0 || fallback == shape))
    return absl::OkStatus();
  return InvalidArgument("dense feature %d is %v, so its default cannot be %v", feature.index,
                         shape, fallback);
}

std::vector<Shape> OutputShapes(const FeaturePlan& feature, const Shape& batch) {
  const Shape any_vector = {kUnknownDim};
  if (feature.layout == FeatureLayout::kDense) {
    if (feature.is_list) return {batch.Concat(any_vector).Concat(feature.shape), batch};
    return {batch.Concat(feature.shape)};
  }
  if (feature.layout == FeatureLayout::kSparse) {
    const int64_t rank = batch.rank() + (feature.is_list ? 2 : 1);
    return {{kUnknownDim, rank}, any_vector, {rank}};
  }
  const Shape splits = batch.is_scalar() ? Shape::UnknownRank() : Shape{AddDims(batch.dim(0), 1)};
  if (feature.is_list) return {any_vector, splits, any_vector};
  return {any_vector, splits};
}

absl::Status CheckCounts(const ShapeContext& c, const Group& group, int64_t count) {
  const AttrValue& detail = c.attr(group.detail_attr);
  const int64_t described = group.layout == FeatureLayout::kDense    ? std::ssize(detail.shapes())
                            : group.layout == FeatureLayout::kRagged ? std::ssize(detail.types())
                                                                     : detail.integer();
  const bool has_flags = group.is_list && group.layout == FeatureLayout::kDense;
  if (described == count && Compatible(c.input(group.keys), {count}) &&
      (!has_flags || Compatible(c.input(group.fallback), {count})))
    return absl::OkStatus();
  return InvalidArgument("%s has %d types, %s is for %d, and the keys are %v; all must agree",
                         group.types_attr, count, group.detail_attr, described,
                         c.input(group.keys));
}

absl::Status PlanExamples(ShapeContext& c, bool is_sequence, std::initializer_list<Group> groups) {
  const Shape &batch = c.input(0), &names = c.input(1);
  if (batch.rank() > 1 || names.rank() > 1 ||
      (names.num_elements() > 0 && !Compatible(names.num_elements(), batch.num_elements()))) {
    return InvalidArgument(
        "serialized %v must be a scalar or a vector, and names %v match or be empty", batch, names);
  }
  ExamplePlan plan = {is_sequence};
  int first_output = 0;
  for (const Group& group : groups) {
    const std::span<const DataType> types = c.attr(group.types_attr).types();
    const int count = static_cast<int>(types.size());
    RETURN_IF_ERROR(CheckCounts(c, group, count));
    int outputs = 0;
    for (int i = 0; i < count; ++i) {
      FeaturePlan& feature = plan.features.emplace_back(
          FeaturePlan{group.layout, group.is_list, types[i], group.keys, i});
      if (!TypeSet{DataType::kFloat32, DataType::kInt64, DataType::kString}.contains(types[i]))
        return InvalidArgument("a feature is float32, int64 or string, not %v", types[i]);
      if (group.layout == FeatureLayout::kDense) {
        feature.fallback = group.fallback + (group.is_list ? 0 : i);
        feature.shape = c.attr(group.detail_attr).shapes()[i];
        RETURN_IF_ERROR(CheckDense(c, feature, is_sequence));
      } else if (group.layout == FeatureLayout::kRagged &&
                 !kIndexTypes.contains(c.attr(group.detail_attr).types()[i])) {
        return InvalidArgument("%s must be int32 or int64", group.detail_attr);
      }
      int part = 0;
      for (const Shape& shape : OutputShapes(feature, batch)) {
        feature.outputs[part] = first_output + part * count + i;
        if (feature.outputs[part] < c.num_outputs()) c.set_output(feature.outputs[part], shape);
        ++part;
      }
      outputs += part;
    }
    first_output += outputs;
  }
  if (first_output != c.num_outputs())
    return InvalidArgument("the features need %d outputs, not %d", first_output, c.num_outputs());
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

absl::Status ExampleShape(ShapeContext& c) {
  using enum FeatureLayout;
  return PlanExamples(c, false,
                      {{kSparse, false, 2, "sparse_types", "num_sparse"},
                       {kDense, false, 3, "Tdense", "dense_shapes", 5},
                       {kRagged, false, 4, "ragged_value_types", "ragged_split_types"}});
}

absl::Status SequenceExampleShape(ShapeContext& c) {
  using enum FeatureLayout;
  return PlanExamples(
      c, true,
      {{kSparse, false, 2, "context_sparse_types", "Ncontext_sparse"},
       {kDense, false, 3, "Tcontext_dense", "context_dense_shapes", 9},
       {kRagged, false, 4, "context_ragged_value_types", "context_ragged_split_types"},
       {kSparse, true, 5, "feature_list_sparse_types", "Nfeature_list_sparse"},
       {kDense, true, 6, "feature_list_dense_types", "feature_list_dense_shapes", 8},
       {kRagged, true, 7, "feature_list_ragged_value_types", "feature_list_ragged_split_types"}});
}

}  // namespace

void DefineExampleOps(OpRegistry& ops) {
  ops.Define("ParseExampleV2",
             "(serialized: string, names: string, sparse_keys: string, dense_keys: string, "
             "ragged_keys: string, dense_defaults: list Tdense) -> "
             "(sparse_indices: num_sparse * int64, sparse_values: list sparse_types, "
             "sparse_shapes: num_sparse * int64, dense_values: list Tdense, "
             "ragged_values: list ragged_value_types, ragged_row_splits: list ragged_split_types)")
      .Attrs({"dense_shapes: list(shape)"})
      .Shapes(ExampleShape);
  ops.Define("ParseSequenceExampleV2",
             "(serialized: string, debug_name: string, context_sparse_keys: string, "
             "context_dense_keys: string, context_ragged_keys: string, "
             "feature_list_sparse_keys: string, feature_list_dense_keys: string, "
             "feature_list_ragged_keys: string, feature_list_dense_missing_assumed_empty: bool, "
             "context_dense_defaults: list Tcontext_dense) -> "
             "(context_sparse_indices: Ncontext_sparse * int64, "
             "context_sparse_values: list context_sparse_types, "
             "context_sparse_shapes: Ncontext_sparse * int64, "
             "context_dense_values: list Tcontext_dense, "
             "context_ragged_values: list context_ragged_value_types, "
             "context_ragged_row_splits: list context_ragged_split_types, "
             "feature_list_sparse_indices: Nfeature_list_sparse * int64, "
             "feature_list_sparse_values: list feature_list_sparse_types, "
             "feature_list_sparse_shapes: Nfeature_list_sparse * int64, "
             "feature_list_dense_values: list feature_list_dense_types, "
             "feature_list_dense_lengths: Nfeature_list_dense * int64, "
             "feature_list_ragged_values: list feature_list_ragged_value_types, "
             "feature_list_ragged_outer_splits: list feature_list_ragged_split_types, "
             "feature_list_ragged_inner_splits: list feature_list_ragged_split_types)")
      .Attrs({"Ncontext_sparse: int = 0", "Nfeature_list_sparse: int = 0",
              "Nfeature_list_dense: int = 0", "Tcontext_dense: list(type) = []",
              "context_sparse_types: list(type) = []", "context_dense_shapes: list(shape) = []",
              "context_ragged_value_types: list(type) = []",
              "context_ragged_split_types: list(type) = []",
              "feature_list_sparse_types: list(type) = []",
              "feature_list_dense_types: list(type) = []",
              "feature_list_dense_shapes: list(shape) = []",
              "feature_list_ragged_value_types: list(type) = []",
              "feature_list_ragged_split_types: list(type) = []"})
      .Shapes(SequenceExampleShape);
}

}  // namespace runnel

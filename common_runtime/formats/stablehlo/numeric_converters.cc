// Converters for contractions, reductions, sorting, linear algebra and random numbers.

#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/contraction.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/linalg.h"
#include "framework/ops/xla/primitives.h"
#include "framework/ops/xla/reduction.h"
#include "framework/ops/xla/sort.h"
#include "framework/ops/xla/windows.h"

namespace runnel::stablehlo {
namespace {

// A dot's precision and algorithm are ignored, since they only permit less accuracy than Runnel
// gives.
Results DotGeneral(Op& op) {
  const xla::DotAxes axes = {
      op.Integers("lhs_batching_dimensions"), op.Integers("rhs_batching_dimensions"),
      op.Integers("lhs_contracting_dimensions"), op.Integers("rhs_contracting_dimensions")};
  return One(DotGeneral(op.operand(0), op.operand(1), axes, op.dtype()));
}

Results Dot(Op& op) {
  const xla::DotAxes axes = {.left_contracted = {op.operand(0).rank() - 1},
                             .right_contracted = {0}};
  return One(DotGeneral(op.operand(0), op.operand(1), axes, op.dtype()));
}

Results Einsum(Op& op) { return One(Einsum(op.operands(), op.Text("einsum_config"), op.dtype())); }

Results Convolution(Op& op) {
  const auto around = [&](std::string_view first, std::string_view spatial, std::string_view last) {
    return xla::Join(xla::Join({op.Integer(first)}, op.Integers(spatial)), {op.Integer(last)});
  };
  xla::ConvolutionSpec spec = {
      .input_axes =
          around("input_batch_dimension", "input_spatial_dimensions", "input_feature_dimension"),
      .kernel_axes = xla::Join(op.Integers("kernel_spatial_dimensions"),
                               {op.Integer("kernel_input_feature_dimension"),
                                op.Integer("kernel_output_feature_dimension")}),
      .output_axes =
          around("output_batch_dimension", "output_spatial_dimensions", "output_feature_dimension"),
      .windows = {.strides = op.Numbers("window_strides"),
                  .base_dilations = op.Numbers("lhs_dilation"),
                  .dilations = op.Numbers("rhs_dilation")},
      .feature_groups = op.Integer("feature_group_count"),
      .batch_groups = op.Integer("batch_group_count")};
  const Ints reversals = op.Integers("window_reversal");
  for (int64_t axis = 0; axis < std::ssize(reversals); ++axis) {
    if (reversals[axis] != 0) spec.reversed.push_back(axis);
  }
  ASSIGN_OR_RETURN(const Dims padding, op.operands().size() > 2
                                           ? ToDims(op.operand(2), "the padding")
                                           : op.Numbers("padding"));
  spec.windows.SetPadding(padding);
  return One(Convolve(op.operand(0), op.operand(1), spec, op.dtype()));
}

Results Reduce(Op& op) {
  return xla::Reduce(op.Promoted(0), op.Promoted(op.num_results()), op.Integers("dimensions"),
                     op.Body(0));
}

Results ReduceWindow(Op& op) {
  xla::Windows windows = {op.Numbers("window_dimensions"), op.Numbers("window_strides"),
                          op.Numbers("base_dilations"), op.Numbers("window_dilations")};
  windows.SetPadding(op.Numbers("padding"));
  return xla::ReduceWindow(op.Promoted(0), op.Promoted(op.num_results()), windows, op.Body(0));
}

Results SelectAndScatter(Op& op) {
  const Dims ones(op.operand(0).rank(), 1);
  xla::Windows windows = {op.Numbers("window_dimensions"), op.Numbers("window_strides"), ones,
                          ones};
  windows.SetPadding(op.Numbers("padding"));
  return One(SelectAndScatter(op.operand(0), Convert(op.operand(1), op.dtype()),
                              Convert(op.operand(2), op.dtype()), windows, op.Body(0), op.Body(1)));
}

Results Map(Op& op) {
  for (const Value& x : op.operands()) {
    if (!Compatible(x.shape(), op.operand(0).shape()))
      return InvalidArgument("its operands differ in shape");
  }
  return op.Body(0).Apply(op.operands(), std::vector{op.dtype()});
}

Results Cholesky(Op& op) {
  RETURN_IF_ERROR(CheckMatrices(op.operand(0)));
  return Values{Cholesky(op.operand(0), op.Integer("lower") != 0)};
}

Results TriangularSolve(Op& op) {
  constexpr int64_t kTranspose = 2, kAdjoint = 3;
  const int64_t transpose = op.Integer("transpose_a");
  return One(TriangularSolve(op.operand(0), op.operand(1),
                             {.is_left = op.Integer("left_side") != 0,
                              .is_lower = op.Integer("lower") != 0,
                              .has_unit_diagonal = op.Integer("unit_diagonal") != 0,
                              .transposes = transpose == kTranspose || transpose == kAdjoint,
                              .conjugates = transpose == kAdjoint}));
}

Results Fft(Op& op) {
  return One(Fft(op.operand(0), static_cast<xla::FftType>(op.Integer("fft_type")),
                 op.Integers("fft_length")));
}

// Relates the per-feature operands of a batch normalization to its first one.
class Features {
 public:
  static absl::StatusOr<Features> Of(Op& op) {
    const Value& x = op.operand(0);
    const Ints axis = {op.Integer("feature_index")};
    RETURN_IF_ERROR(xla::CheckAxes(axis, x.rank(), "feature_index"));
    for (size_t i = 1; i < op.operands().size(); ++i) {
      const bool is_gradient = i == 4 && op.operation().name == "batch_norm_grad";
      if (!Compatible(op.operand(i).shape(),
                      is_gradient ? x.shape() : xla::ToShape(Pick(x.dims(), axis))))
        return InvalidArgument("operand %d does not match the features of %v", i, x.shape());
    }
    return Features(x, axis, op.Real("epsilon"));
  }

  Value Spread(const Value& vector) const { return Broadcast(vector, x_.dims(), axis_); }
  Value Sum(const Value& all) const { return ReduceBy("Sum", all, OtherAxes()); }
  Value Mean(const Value& all) const { return ReduceBy("Mean", all, OtherAxes()); }
  Value Deviation(const Value& variance) const {
    return xla::Map("Sqrt", {variance + variance.Number(epsilon_)});
  }
  Value Standardize(const Value& mean, const Value& variance) const {
    return (x_ - Spread(mean)) / Spread(Deviation(variance));
  }

 private:
  Features(const Value& x, const Ints& axis, double epsilon)
      : x_(x), axis_(axis), epsilon_(epsilon) {}
  Ints OtherAxes() const { return xla::OtherAxes(x_.rank(), axis_); }

  Value x_;
  Ints axis_;
  double epsilon_;
};

Results BatchNormInference(Op& op) {
  ASSIGN_OR_RETURN(const Features f, Features::Of(op));
  return Values{f.Standardize(op.operand(3), op.operand(4)) * f.Spread(op.operand(1)) +
                f.Spread(op.operand(2))};
}

Results BatchNormTraining(Op& op) {
  ASSIGN_OR_RETURN(const Features f, Features::Of(op));
  const Value mean = f.Mean(op.operand(0)), centered = op.operand(0) - f.Spread(mean);
  const Value variance = f.Mean(centered * centered);
  return Values{f.Standardize(mean, variance) * f.Spread(op.operand(1)) + f.Spread(op.operand(2)),
                mean, variance};
}

Results BatchNormGrad(Op& op) {
  ASSIGN_OR_RETURN(const Features f, Features::Of(op));
  const Value &variance = op.operand(3), &gradient = op.operand(4);
  const Value standard = f.Standardize(op.operand(2), variance), along = gradient * standard;
  const Value rest = gradient - f.Spread(f.Mean(gradient)) - standard * f.Spread(f.Mean(along));
  return Values{rest * f.Spread(op.operand(1) / f.Deviation(variance)), f.Sum(along),
                f.Sum(gradient)};
}

// Unlike rng_bit_generator, rng has a hidden state and no seed.
Results Rng(Op& op) {
  constexpr int64_t kNormal = 2;
  xla::Builder& b = op.builder();
  ASSIGN_OR_RETURN(const Dims dims, op.Sizes(2));
  const Value &first = op.operand(0), &second = op.operand(1);
  if (!kFloatTypes.contains(op.dtype())) {
    const xla::Edges inputs = {ToEdge(b, dims), Convert(first, DataType::kInt64).edge(),
                               Convert(second, DataType::kInt64).edge()};
    return Values{
        xla::Convert({b, b.AddEffect("RandomUniformInt", inputs)->output(), dims}, op.dtype())};
  }
  const bool is_normal = op.Integer("rng_distribution") == kNormal;
  Node* draw = b.AddEffect(is_normal ? "RandomStandardNormal" : "RandomUniform", {ToEdge(b, dims)},
                           {{"dtype", op.dtype()}});
  return Values{first + (is_normal ? second : second - first) * Value(b, draw->output(), dims)};
}

Results RngBitGenerator(Op& op) {
  ASSIGN_OR_RETURN(const Dims dims, op.DeclaredDims(1));
  return RandomBits(op, dims);
}

}  // namespace

Results RandomBits(Op& op, const Dims& dims) {
  constexpr int64_t kThreeFry = 1;
  const xla::RngAlgorithm algorithm = op.Integer("rng_algorithm") == kThreeFry
                                          ? xla::RngAlgorithm::kThreeFry
                                          : xla::RngAlgorithm::kPhilox;
  return RandomBits(op.operand(0), static_cast<int64_t>(algorithm), op.dtype(1), dims);
}

void AddNumericConverters(Converters& converters) {
  converters["batch_norm_grad"] = {BatchNormGrad, 5};
  converters["batch_norm_inference"] = {BatchNormInference, 5};
  converters["batch_norm_training"] = {BatchNormTraining, 3};
  converters["cholesky"] = {Cholesky};
  converters["convolution"] = {Convolution, 2};
  converters["dot"] = {Dot, 2};
  converters["dot_general"] = {DotGeneral, 2};
  converters["dynamic_conv"] = {Convolution, 3};
  converters["einsum"] = {Einsum, 2};
  converters["fft"] = {Fft};
  converters["map"] = {.build = Map, .least_regions = 1};
  converters["reduce"] = {.build = Reduce, .least_operands = 2, .least_regions = 1};
  converters["reduce_window"] = {.build = ReduceWindow, .least_operands = 2, .least_regions = 1};
  converters["rng"] = {Rng, 3};
  converters["rng_bit_generator"] = {.build = RngBitGenerator, .least_results = 2};
  converters["select_and_scatter"] = {
      .build = SelectAndScatter, .least_operands = 3, .least_regions = 2};
  converters["sort"] = {
      .build = [](Op& op) { return Sort(op.operands(), op.Integer("dimension"), op.Body(0)); },
      .least_regions = 1};
  converters["triangular_solve"] = {TriangularSolve, 2};
  converters["unary_einsum"] = {Einsum};
}

}  // namespace runnel::stablehlo

#include <optional>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/random/family.h"
#include "framework/ops/random/seeding.h"

namespace runnel {

namespace {

using enum Seeding::Source;

// Checks a distribution's parameters against the shape that was asked for, and gives the output's.
using Parameters = absl::StatusOr<Shape> (*)(const ShapeContext&, const Shape&);

absl::StatusOr<Shape> NoParameters(const ShapeContext& /*c*/, const Shape& shape) { return shape; }

absl::StatusOr<Shape> Bounds(const ShapeContext& c, const Shape& shape) {
  RETURN_IF_ERROR(c.RequireRank(c.num_inputs() - 2, 0, "minval"));
  RETURN_IF_ERROR(c.RequireRank(c.num_inputs() - 1, 0, "maxval"));
  return shape;
}

absl::StatusOr<Shape> AppendedParameter(const ShapeContext& c, const Shape& shape) {
  return shape.Concat(c.input(c.num_inputs() - 1));
}

absl::Status CheckEndsWith(const Shape& shape, const Shape& parameters) {
  const int leading = shape.rank() - parameters.rank();
  if (leading >= 0 && Compatible(shape.From(leading), parameters)) return absl::OkStatus();
  return InvalidArgument("shape %v must end with that of the parameters, %v", shape, parameters);
}

absl::StatusOr<Shape> TrailingParameter(const ShapeContext& c, const Shape& shape) {
  if (shape.num_elements() > 0) RETURN_IF_ERROR(CheckEndsWith(shape, c.input(c.num_inputs() - 1)));
  return shape;
}

template <int kCount>
absl::StatusOr<Shape> BroadcastParameters(const ShapeContext& c, const Shape& shape) {
  Shape joint;
  for (int i = c.num_inputs() - kCount; i < c.num_inputs(); ++i) {
    const std::optional<Shape> wider = Broadcast(joint, c.input(i));
    if (!wider.has_value())
      return InvalidArgument("parameters %v and %v do not broadcast", joint, c.input(i));
    joint = *wider;
  }
  RETURN_IF_ERROR(CheckEndsWith(shape, joint));
  return shape;
}

absl::StatusOr<Shape> ParametersOfRows(const ShapeContext& c, const Shape& shape) {
  if (shape.is_scalar()) return InvalidArgument("shape must not be empty");
  for (int i = 1; i < c.num_inputs(); ++i) {
    const Shape& parameter = c.input(i);
    if (!parameter.is_scalar() && !Compatible(parameter, Shape{1}) &&
        !Compatible(parameter, shape.Slice(0, 1)))
      return InvalidArgument("parameter %v must have one value, or one for each row of %v",
                             parameter, shape);
  }
  return shape;
}

OpDef& DefineSampler(OpRegistry& ops, std::string_view name, std::string_view signature,
                     Seeding::Source source, Parameters parameters = NoParameters) {
  const int shape_input = source == kVariable ? 2 : 0;
  const auto shapes = [=](ShapeContext& c) -> absl::Status {
    RETURN_IF_ERROR(c.RequireRank(shape_input, 1, "shape"));
    ASSIGN_OR_RETURN(const Shape asked, c.ShapeValue(shape_input, "shape"));
    ASSIGN_OR_RETURN(const Shape output, parameters(c, asked));
    c.set_output(0, output);
    return absl::OkStatus();
  };
  OpDef& op = ops.Define(name, signature).Shapes(shapes, {shape_input}).WithUnknownValues();
  return Seeded(op, {.source = source, .first_input = source == kVariable ? 0 : 1});
}

void DefineStreamOps(OpRegistry& ops) {
  for (const char* name : {"RandomUniform", "RandomStandardNormal", "TruncatedNormal"}) {
    DefineSampler(ops, name, "(shape: T) -> (output: dtype)", kOwnStream)
        .Attrs({"dtype: floating", "T: index"});
  }
  DefineSampler(ops, "RandomUniformInt", "(shape: T, minval: Tout, maxval: Tout) -> (output: Tout)",
                kOwnStream, Bounds)
      .Attrs({"Tout: index", "T: index"});
  DefineSampler(ops, "RandomGamma", "(shape: S, alpha: T) -> (output: T)", kOwnStream,
                AppendedParameter)
      .Attrs({"S: index", "T: floating"});
  DefineSampler(ops, "RandomPoisson", "(shape: S, rate: dtype) -> (output: dtype)", kOwnStream,
                AppendedParameter)
      .Attrs({"S: index", "dtype: floating"});
  DefineSampler(ops, "RandomPoissonV2", "(shape: S, rate: R) -> (output: dtype)", kOwnStream,
                AppendedParameter)
      .Attrs({"S: index", "R: real = float64", "dtype: real = int64"});
  DefineSampler(
      ops, "ParameterizedTruncatedNormal",
      "(shape: T, means: dtype, stdevs: dtype, minvals: dtype, maxvals: dtype) -> (output: dtype)",
      kOwnStream, ParametersOfRows)
      .Attrs({"dtype: floating", "T: index"});
  DefineSampler(ops, "NonDeterministicInts", "(shape: shape_dtype) -> (output: dtype)", kEntropy)
      .Attrs({"dtype: integer = int64", "shape_dtype: index = int64"});
}

void DefineSeedOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view more_inputs = "",
                          Parameters parameters = NoParameters,
                          std::string_view shape_type = "T") -> OpDef& {
    return DefineSampler(ops, name,
                         absl::StrCat("(shape: ", shape_type, ", seed: Tseed", more_inputs,
                                      ") -> (output: dtype)"),
                         kSeed, parameters)
        .Attrs({absl::StrCat(shape_type, ": index"), "Tseed: index = int64"});
  };
  for (const char* name :
       {"StatelessRandomUniform", "StatelessRandomNormal", "StatelessTruncatedNormal"}) {
    define(name).Attrs({"dtype: floating = float32", "T: index = int32"});
  }
  define("StatelessRandomUniformInt", ", minval: dtype, maxval: dtype", Bounds)
      .Attrs({"dtype: index"});
  define("StatelessRandomUniformFullInt")
      .Attrs({"dtype: integer = uint64", "T: index = int32", "Tseed: integer = int64"});
  define("StatelessRandomGammaV2", ", alpha: dtype", TrailingParameter).Attrs({"dtype: floating"});
  define("StatelessRandomPoisson", ", lam: Rtype", TrailingParameter)
      .Attrs({"Rtype: real", "dtype: real"});
  define("StatelessRandomBinomial", ", counts: T, probs: T", BroadcastParameters<2>, "S")
      .Attrs({"T: real = float64", "dtype: real = int64"});
  define("StatelessParameterizedTruncatedNormal",
         ", means: dtype, stddevs: dtype, minvals: dtype, maxvals: dtype", BroadcastParameters<4>,
         "S")
      .Attrs({"dtype: floating"});
}

void DefineKeyCounterOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view more_inputs = "",
                          Parameters parameters = NoParameters,
                          std::string_view shape_type = "Tshape") -> OpDef& {
    return DefineSampler(
               ops, name,
               absl::StrCat("(shape: ", shape_type, ", key: uint64, counter: uint64, alg: int32",
                            more_inputs, ") -> (output: dtype)"),
               kKeyCounter, parameters)
        .Attrs({absl::StrCat(shape_type, ": index = int32")});
  };
  for (const char* name :
       {"StatelessRandomUniformV2", "StatelessRandomNormalV2", "StatelessTruncatedNormalV2"}) {
    define(name).Attrs({"dtype: floating = float32"});
  }
  define("StatelessRandomUniformIntV2", ", minval: dtype, maxval: dtype", Bounds)
      .Attrs({"dtype: integer"});
  define("StatelessRandomUniformFullIntV2").Attrs({"dtype: integer = uint64"});
  define("StatelessRandomGammaV3", ", alpha: dtype", TrailingParameter, "shape_dtype")
      .Attrs({"dtype: floating"});
}

void DefineGeneratorOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view more_inputs = "",
                          Parameters parameters = NoParameters) -> OpDef& {
    return DefineSampler(ops, name,
                         absl::StrCat("(resource: resource, algorithm: int64, shape: shape_dtype",
                                      more_inputs, ") -> (output: dtype)"),
                         kVariable, parameters)
        .Attrs({"shape_dtype: index = int64"});
  };
  for (const char* name :
       {"StatefulUniform", "StatefulStandardNormalV2", "StatefulTruncatedNormal"}) {
    define(name).Attrs({"dtype: floating = float32"});
  }
  define("StatefulUniformInt", ", minval: dtype, maxval: dtype", Bounds)
      .Attrs({"dtype: integer = int64"});
  define("StatefulUniformFullInt").Attrs({"dtype: integer = uint64"});
  DefineSampler(
      ops, "StatefulRandomBinomial",
      "(resource: resource, algorithm: int64, shape: S, counts: T, probs: T) -> (output: dtype)",
      kVariable, BroadcastParameters<2>)
      .Attrs({"S: index", "T: real = float64", "dtype: real = int64"});
}

}  // namespace

void DefineDistributionOps(OpRegistry& ops) {
  DefineStreamOps(ops);
  DefineSeedOps(ops);
  DefineKeyCounterOps(ops);
  DefineGeneratorOps(ops);
}

}  // namespace runnel

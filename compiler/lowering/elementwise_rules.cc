#include <limits>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/lib/math.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

using enum Opcode;
using ir::kArithmeticTypes;
using ir::kRealArithmeticTypes;

Arrays Broadcast(Op& op, Arrays operands) {
  std::vector<Dims> all;
  for (const Array& operand : operands) all.push_back(operand.dims());
  const Dims dims = op.BroadcastDims(all);
  for (Array& operand : operands) operand = BroadcastTo(operand, dims);
  return operands;
}

// Lines a vector up with `axis` of a tensor of `rank`.
Array AlongAxis(Array vector, size_t axis, size_t rank) {
  return Reshape(vector, ir::Join(vector.dims(), Dims(rank - axis - 1, 1)));
}

Rule Unary(Array (*formula)(Array), TypeSet types) {
  return {[formula](Op& op) { return op.Return(formula(op.input(0))); }, types};
}

Rule Binary(Array (*formula)(Array, Array), TypeSet types = kArithmeticTypes) {
  return {[formula](Op& op) {
            const Arrays operands = Broadcast(op, {op.input(0), op.input(1)});
            return op.Return(formula(operands[0], operands[1]));
          },
          types};
}

absl::Status Equality(Op& op) {
  if (!runnel::Broadcast(op.assume().Example(op.input(0).dims()),
                         op.assume().Example(op.input(1).dims())))
    return Unimplemented("the shapes do not broadcast");
  return op.Return(
      Apply(op.node().Is("Equal") ? kEqual : kNotEqual, Broadcast(op, {op.input(0), op.input(1)})));
}

absl::Status BiasAdd(Op& op) {
  const Array value = op.input(0), bias = op.input(1);
  const size_t axis = op.attr("data_format").text() == "NCHW" ? 1 : value.rank() - 1;
  op.assume().Equal(value.dims()[axis], bias.dims()[0]);
  return op.Return(value + Spread(bias, value.dims(), {axis}));
}

absl::Status SelectV1(Op& op) {
  const Array condition = op.input(0), x = op.input(1), y = op.input(2);
  op.assume().Equal(x.dims(), y.dims());
  op.assume().Equal(condition.dims(), ir::Part(x.dims(), 0, condition.rank()));
  const Array aligned = condition.rank() == 1 ? AlongAxis(condition, 0, x.rank()) : condition;
  return op.Return(Apply(kSelect, Broadcast(op, {aligned, x, y})));
}

absl::Status SelectV2(Op& op) {
  return op.Return(Apply(kSelect, Broadcast(op, {op.input(0), op.input(1), op.input(2)})));
}

absl::Status Clip(Op& op) {
  for (const int bound : {1, 2}) {
    if (op.input(bound).rank() > 0) op.assume().Equal(op.input(0).dims(), op.input(bound).dims());
  }
  const Arrays operands = Broadcast(op, {op.input(0), op.input(1), op.input(2)});
  const Array x = operands[0], low = operands[1], high = operands[2];
  const Array capped = Select(high < x, high, x);
  return op.Return(Select(low > capped, low, capped));
}

absl::Status AddN(Op& op) {
  Array sum = op.input(0);
  for (int i = 1; i < op.num_inputs(); ++i) {
    op.assume().Equal(sum.dims(), op.input(i).dims());
    sum = sum + Reshape(op.input(i), sum.dims());
  }
  return op.Return(sum);
}

void AddUnaryRules(Rules& rules) {
  for (const auto& [name, opcode] : std::initializer_list<std::pair<std::string_view, Opcode>>{
           {"Abs", kAbs},       {"Neg", kNeg},     {"Ceil", kCeil},   {"Floor", kFloor},
           {"Round", kRound},   {"Rint", kRound},  {"Sqrt", kSqrt},   {"Exp", kExp},
           {"Expm1", kExpm1},   {"Log", kLog},     {"Log1p", kLog1p}, {"Erf", kErf},
           {"Erfc", kErfc},     {"Sin", kSin},     {"Cos", kCos},     {"Tan", kTan},
           {"Asin", kAsin},     {"Acos", kAcos},   {"Atan", kAtan},   {"Sinh", kSinh},
           {"Cosh", kCosh},     {"Asinh", kAsinh}, {"Acosh", kAcosh}, {"Atanh", kAtanh},
           {"LogicalNot", kNot}}) {
    rules.Add({name}, {[opcode](Op& op) { return op.Return(Apply(opcode, {op.input(0)})); },
                       ir::OperandTypesOf(opcode)});
  }
  using enum Activation;
  for (const Activation activation : {kRelu, kRelu6, kLeakyRelu, kElu, kTanh, kSigmoid}) {
    rules.Add({ActivationName(activation)},
              {[activation](Op& op) {
                 return op.Return(Activate(activation, op.input(0), op.attr("alpha").real()));
               },
               activation <= kRelu6 ? kArithmeticTypes : kRealArithmeticTypes});
  }
  rules.Add({kActivationOp},
            {[](Op& op) {
               const Epilogue epilogue = Epilogue::FromAttrs(op.node().attrs);
               return op.Return(Activate(epilogue.activation, op.input(0), epilogue.alpha));
             },
             kRealArithmeticTypes});

  rules.Add({"Square"}, Unary([](Array x) { return x * x; }, kArithmeticTypes));
  rules.Add(
      {"Sign"},
      Unary([](Array x) { return Select(x > 0, x.Number(1), Select(x < 0, x.Number(-1), x)); },
            kArithmeticTypes));
  const auto real = [&](std::initializer_list<std::string_view> ops, Array (*formula)(Array)) {
    rules.Add(ops, Unary(formula, kRealArithmeticTypes));
  };
  real({"Reciprocal", "Inv"}, [](Array x) { return 1 / x; });
  real({"Rsqrt"}, [](Array x) { return 1 / Apply(kSqrt, {x}); });
  real({"IsNan"}, [](Array x) { return x != x; });
  real({"IsInf"},
       [](Array x) { return Apply(kAbs, {x}) == std::numeric_limits<double>::infinity(); });
  real({"IsFinite"}, IsFinite);
  real({"Softsign"}, Softsign);
  real({"Selu"}, Selu);
  real({"Softplus"}, Softplus);
  rules.Add({"Cast"}, {[](Op& op) { return op.Return(Cast(op.input(0), op.output_dtype())); }});
}

void AddBinaryRules(Rules& rules) {
  rules.Add({"Add", "AddV2"}, Binary(operator+));
  rules.Add({"Sub"}, Binary(operator-));
  rules.Add({"Mul"}, Binary(operator*));
  rules.Add({"Div", "RealDiv"}, Binary(Divide));
  rules.Add({"TruncateDiv"}, Binary([](Array x, Array y) {
              return x.is_integral() ? Divide(x, y) : Apply(kTrunc, {x / y});
            }));
  rules.Add({"FloorDiv"}, Binary(FloorDivide));
  rules.Add({"Mod", "TruncateMod"}, Binary(Remainder));
  rules.Add({"FloorMod"}, Binary(FloorRemainder));
  rules.Add({"Pow"}, Binary(Power));
  rules.Add({"Maximum"}, Binary(Max));
  rules.Add({"Minimum"}, Binary(Min));
  rules.Add({"SquaredDifference"}, Binary([](Array x, Array y) { return (x - y) * (x - y); }));
  rules.Add({"DivNoNan"},
            Binary([](Array x, Array y) { return Select(y == 0, x.Number(0), x / y); },
                   kRealArithmeticTypes));
  rules.Add({"MulNoNan"},
            Binary([](Array x, Array y) { return Select(y == 0, x.Number(0), x * y); },
                   kRealArithmeticTypes));
  rules.Add({"Atan2"},
            Binary([](Array y, Array x) { return Apply(kAtan2, {y, x}); }, kRealArithmeticTypes));
  rules.Add({"Less"}, Binary(operator<));
  rules.Add({"LessEqual"}, Binary(operator<=));
  rules.Add({"Greater"}, Binary(operator>));
  rules.Add({"GreaterEqual"}, Binary(operator>=));
  rules.Add({"LogicalAnd"}, Binary(operator&));
  rules.Add({"LogicalOr"}, Binary(operator|));
  rules.Add({"Equal", "NotEqual"}, {Equality});
  rules.Add({"BiasAdd"}, {BiasAdd, kArithmeticTypes});
}

}  // namespace

void AddElementwiseRules(Rules& rules) {
  AddUnaryRules(rules);
  AddBinaryRules(rules);
  rules.Add({"Select"}, {SelectV1});
  rules.Add({"SelectV2"}, {SelectV2});
  rules.Add({"ClipByValue"}, {Clip, kArithmeticTypes});
  rules.Add({"AddN"}, {AddN, kArithmeticTypes});
}

}  // namespace runnel::lowering

#include "framework/ops/xla/body.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

// Calls `body` once, and makes sure that the results are what the caller goes on to rely on.
Values CallChecked(const Body& body, const Values& arguments, const Dims& dims,
                   std::span<const DataType> types) {
  Builder& b = arguments[0].builder();
  Values results = b.status().ok() ? body.call(arguments) : Values();
  const auto fits = [&](const Value& x) { return x.rank() == 0 || x.rank() == std::ssize(dims); };
  if (!std::ranges::equal(TypesOf(results), types) || !std::ranges::all_of(results, fits)) {
    b.Fail(InvalidArgument("the body must give scalars of (%s), but gives (%s)",
                           absl::StrJoin(types, ", "), absl::StrJoin(TypesOf(results), ", ")));
    results.clear();
    for (const DataType dtype : types) results.push_back(Scalar(b, dtype, 0));
  }
  for (Value& x : results) x = x.rank() == 0 ? Broadcast(x, dims) : x.WithDims(dims);
  return results;
}

Values ApplyInLoop(const Body& body, Values arguments, const Dims& dims,
                   std::span<const DataType> types) {
  Builder& b = arguments[0].builder();
  const Dim count = Product(dims);
  Values results;
  for (const DataType dtype : types) results.push_back(Broadcast(Scalar(b, dtype, 0), {count}));
  for (Value& x : arguments) x = x.rank() == 0 ? x : Reshape(x, {count});
  results = ForEachIndex(b, count, results, [&](const Value& index, Values filled) {
    const Edge start = Reshape(index, {1}).edge();
    Values scalars = arguments;
    for (Value& x : scalars) {
      if (x.rank() > 0) x = {b, b.Add("GatherNd", {x.edge(), start}), {}};
    }
    const Values next = CallChecked(body, scalars, {}, types);
    for (size_t i = 0; i < filled.size(); ++i) {
      const Edges inputs = {filled[i].edge(), Reshape(next[i], {1}).edge(), start};
      filled[i] = {b, b.Add("XlaDynamicUpdateSlice", inputs), {count}};
    }
    return filled;
  });
  for (Value& x : results) x = Reshape(x, dims);
  return results;
}

}  // namespace

std::vector<DataType> TypesOf(const Values& values) {
  std::vector<DataType> types;
  for (const Value& value : values) types.push_back(value.dtype());
  return types;
}

Values Body::Apply(const Values& arguments, std::span<const DataType> result_types) const {
  const Dims& dims = std::ranges::max_element(arguments, {}, &Value::rank)->dims();
  return is_elementwise || dims.empty() ? CallChecked(*this, arguments, dims, result_types)
                                        : ApplyInLoop(*this, arguments, dims, result_types);
}

Values Body::Combine(const Values& left, const Values& right) const {
  return Apply(Join(left, right), TypesOf(left));
}

Value Body::Test(const Values& arguments) const {
  return Apply(arguments, std::vector{DataType::kBool})[0];
}

bool Body::Is(Builder& builder, std::span<const DataType> dtypes,
              absl::FunctionRef<Values(const Values&, const Values&)> model) const {
  if (!is_elementwise) return false;
  bool is_same = false;
  builder.Sketch([&] {
    Values left, right;
    for (const DataType dtype : dtypes) {
      left.emplace_back(builder, builder.AddArgument(dtype), Dims());
      right.emplace_back(builder, builder.AddArgument(dtype), Dims());
    }
    is_same = EdgesOf(Combine(left, right)) == EdgesOf(model(left, right)) && builder.status().ok();
  });
  return is_same;
}

Combiner Classify(const Body& body, const Values& operands) {
  if (operands.size() != 1) return Combiner::kOther;
  using Formula = Value (*)(const Value&, const Value&);
  const auto is = [&](Formula formula, bool swaps) {
    return body.Is(operands[0].builder(), TypesOf(operands), [&](const Values& x, const Values& y) {
      return Values{swaps ? formula(y[0], x[0]) : formula(x[0], y[0])};
    });
  };
  const std::pair<Combiner, Formula> kCommutative[] = {
      {Combiner::kAdd, operator+ },
       {Combiner::kMultiply, operator* }, {Combiner::kMax, Max}, {Combiner::kMin, Min}};
  for (const auto& [combiner, formula] : kCommutative) {
    // TensorFlow does not order complex numbers.
    if (combiner == Combiner::kMax && kComplexTypes.contains(operands[0].dtype())) break;
    if (is(formula, false) || is(formula, true)) return combiner;
  }
  return is([](const Value& /*x*/, const Value& y) { return y; }, false) ? Combiner::kReplace
                                                                         : Combiner::kOther;
}

}  // namespace runnel::xla

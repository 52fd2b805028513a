// Converters for calls, loops, branches, tuples, tokens and collective operations.

#include <algorithm>

#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/sort.h"

namespace runnel::stablehlo {
namespace {

Results Forward(Op& op) { return op.operands(); }

Results CallFunction(Op& op, std::string_view name) {
  ASSIGN_OR_RETURN(const Block* function, op.importer().FindFunction(name));
  return op.importer().Run(*function, op.operands());
}

// A composite means what its decomposition does. A few have kernels that are faster than that.
Results Composite(Op& op) {
  const std::string_view name = op.Text("name");
  if (op.operands().size() == 1) {
    const Value& x = op.operand(0);
    if (name == "chlo.top_k" && kRealTypes.contains(x.dtype()))
      return TopK(x, op.Integer("composite_attributes/k"));
    if ((name == "chlo.erf" || name == "chlo.erfc") && kFloatTypes.contains(x.dtype()))
      return Values{xla::Map(name == "chlo.erf" ? "Erf" : "Erfc", {x})};
  }
  return CallFunction(op, op.Text("decomposition"));
}

// Runs a region inside a loop or a branch, where a failure can only go to the builder.
Values RunRegion(Op& op, size_t region, const Values& arguments) {
  Results results = op.importer().Run(op.operation().regions[region], arguments);
  op.builder().Fail(results.status());
  return std::move(results).value_or(Values());
}

// The operands that the loop's body may change. JAX passes weights and sizes as state too, and
// leaving those outside keeps what is known about them.
std::vector<size_t> VaryingOperands(const Op& op) {
  const Block& body = op.operation().regions[1];
  const bool is_flat = !body.operations.empty() && body.arguments.size() == op.operands().size() &&
                       body.operations.back().operands.size() == body.arguments.size() &&
                       std::ranges::none_of(body.arguments, [&](ValueId id) {
                         return op.importer().module().value_types[id]->kind == Type::Kind::kTuple;
                       });
  std::vector<size_t> varying;
  for (size_t i = 0; i < op.operands().size(); ++i) {
    if (!is_flat || body.operations.back().operands[i] != body.arguments[i]) varying.push_back(i);
  }
  return varying;
}

Results While(Op& op) {
  xla::Builder& b = op.builder();
  const std::vector<size_t> varying = VaryingOperands(op);
  const auto all = [&](const Values& state) {
    Values operands = op.operands();
    for (size_t i = 0; i < varying.size(); ++i) operands[varying[i]] = state[i];
    return operands;
  };
  const auto state_of = [&](const Values& operands) {
    Values state;
    for (const size_t i : varying) state.push_back(operands[i]);
    return state;
  };
  const auto condition = [&](const Values& state) {
    const Values flags = RunRegion(op, 0, all(state));
    if (flags.size() == 1 && flags[0].rank() == 0 && flags[0].dtype() == DataType::kBool)
      return flags[0];
    b.Fail(InvalidArgument("its condition must give one boolean"));
    return Scalar(b, DataType::kBool, 0);
  };
  const auto body = [&](const Values& state) {
    const Values next = RunRegion(op, 1, all(state));
    const auto is_alike = [](const Value& x, const Value& y) {
      return Compatible(x.shape(), y.shape());
    };
    if (std::ranges::equal(next, op.operands(), is_alike)) return state_of(next);
    b.Fail(InvalidArgument("its body must keep the shapes of its state"));
    return state;
  };
  return all(xla::While(b, state_of(op.operands()), condition, body));
}

Results Branch(Op& op, const Value& index) {
  const size_t count = op.operation().regions.size();
  if (index.rank() != 0 || index.dtype() != DataType::kInt32)
    return InvalidArgument("its selector is no scalar of the right dtype");
  // Only the branch that a constant selects is imported, since the branches for other platforms
  // hold calls that Runnel cannot make.
  if (const std::optional<double> known = index.Splat()) {
    const size_t chosen = *known < 0 ? count : static_cast<size_t>(*known);
    return op.importer().Run(op.operation().regions[std::min(chosen, count - 1)], {});
  }
  std::vector<Shape> shapes;
  const xla::Edges edges = op.builder().Case(index.edge(), static_cast<int>(count), [&](int i) {
    const Values results = RunRegion(op, i, {});
    for (size_t j = 0; j < results.size(); ++j) {
      if (j == shapes.size()) shapes.push_back(results[j].shape());
      shapes[j] = CommonShape(shapes[j], results[j].shape());
    }
    return EdgesOf(results);
  });
  Values results;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (!shapes[i].has_rank()) return InvalidArgument("its branches give different ranks");
    results.push_back(Value::OfShape(op.builder(), edges[i], shapes[i]));
  }
  return results;
}

Results GetTupleElement(Op& op) {
  const Type& tuple = *op.importer().module().value_types[op.operation().operands[0]];
  const auto index = static_cast<uint64_t>(op.Integer("index"));
  size_t first = 0;
  for (size_t i = 0; i < index && i < tuple.parts.size(); ++i) {
    ASSIGN_OR_RETURN(const std::vector<const Type*> leaves, LeavesOf(*tuple.parts[i]));
    first += leaves.size();
  }
  if (index >= tuple.parts.size() || first + op.num_results() > op.operands().size())
    return InvalidArgument("the tuple has no such element");
  return op.Operands(first, first + op.num_results());
}

// Restricts a collective operation to modules of one device, in which it moves nothing.
Converter OnOneDevice(Converter converter) {
  converter.build = [build = std::move(converter.build)](Op& op) -> Results {
    RETURN_IF_ERROR(RequireOneDevice(op));
    return build(op);
  };
  return converter;
}

Results Collect(Op& op) { return op.Promoted(0); }

Results CollectivePermute(Op& op) {
  const Value& x = op.operand(0);
  return Values{op.Integers("source_target_pairs").empty() ? Broadcast(x.Number(0), x.dims()) : x};
}

Results RunInPlace(Op& op) { return op.importer().Run(op.operation().regions[0], op.operands()); }

Results DeviceId(Op& op) { return Values{Scalar(op.builder(), DataType::kUint32, 0)}; }

Results Token(Op& op) { return Values{Scalar(op.builder(), DataType::kBool, 0)}; }

Results Nothing(Op& /*op*/) { return Values(); }

// A converter that takes any number of operands and results.
Converter Variadic(Results (*build)(Op&), size_t regions = 0) { return {build, 0, regions, 0}; }

}  // namespace

absl::Status RequireOneDevice(const Op& op) {
  for (const std::string_view name : {"mhlo.num_partitions", "mhlo.num_replicas"}) {
    const Attribute* count = op.importer().module().root.Find(name);
    if (count != nullptr && count->integer != 1) {
      return Unimplemented("it needs each of %d devices to run its part; export for one device",
                           count->integer);
    }
  }
  return absl::OkStatus();
}

void AddControlConverters(Converters& converters) {
  converters["call"] = Variadic([](Op& op) { return CallFunction(op, op.Text("callee")); });
  converters["case"] = {[](Op& op) { return Branch(op, op.operand(0)); }, 1, 1, 0};
  converters["composite"] = Variadic(Composite);
  converters["custom_call"] = Variadic(CustomCall);
  converters["get_tuple_element"] = {.build = GetTupleElement, .least_results = 0};
  converters["if"] = {[](Op& op) { return Branch(op, Convert(~op.operand(0), DataType::kInt32)); },
                      1, 2, 0};
  converters["while"] = Variadic(While, 2);
  for (const std::string_view name : {"after_all", "create_token"})
    converters[name] = Variadic(Token);
  for (const std::string_view name :
       {"async_done", "optimization_barrier", "tuple", "builtin.unrealized_conversion_cast",
        "sdy.propagation_barrier", "sdy.reshard", "sdy.sharding_constraint"})
    converters[name] = Variadic(Forward);
  converters["async_start"] = Variadic(RunInPlace, 1);
  converters["sdy.named_computation"] = Variadic(RunInPlace, 1);
  converters["sdy.sharding_group"] = Variadic(Nothing);

  converters["sdy.manual_computation"] = OnOneDevice(Variadic(RunInPlace, 1));
  for (const std::string_view name : {"all_gather", "all_reduce", "all_to_all", "reduce_scatter",
                                      "collective_broadcast", "collective_reduce"})
    converters[name] = OnOneDevice({Collect});
  converters["collective_permute"] = OnOneDevice({CollectivePermute});
  for (const std::string_view name : {"partition_id", "replica_id"})
    converters[name] = OnOneDevice(Variadic(DeviceId));
}

}  // namespace runnel::stablehlo

#include "compiler/lowering/lower.h"

#include <algorithm>
#include <utility>

#include "common_runtime/graph/steering_reads.h"
#include "compiler/ir/verifier.h"
#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/op.h"
#include "compiler/lowering/rules.h"
#include "framework/weights/weight.h"

namespace runnel::lowering {
namespace {

// Past these limits compiling takes long, and positions overflow the arithmetic that computes them.
constexpr int kMostSteps = 5000;
constexpr size_t kMostVariables = 256;
constexpr size_t kHighestRank = 12;
constexpr int64_t kMostElements = INT32_MAX;

absl::Status CanLowerAlone(const Step& step, bool is_for_gpu = false) {
  const Node& node = *step.node;
  if (step.liveness != Step::Liveness::kAlways) return Unimplemented("it depends on a Switch");
  if (node.on_device && !is_for_gpu) return Unimplemented("it runs on the GPU");
  const Rule* rule = AllRules().Find(node.op);
  if (rule == nullptr) return Unimplemented("the op has no lowering");
  if (rule->inputs == Rule::Inputs::kAny) return absl::OkStatus();
  const AttrValue& type = node.attrs["T"];
  if (type.kind() == AttrKind::kType && !rule->types.contains(type.type()))
    return Unimplemented("it works on %v", type.type());
  for (const auto* dtypes : {&node.input_types, &node.output_types}) {
    for (const DataType dtype : *dtypes) {
      if (!ir::kValueTypes.contains(dtype)) return Unimplemented("it works on %v", dtype);
    }
  }
  return absl::OkStatus();
}

class Attempt final : public Context {
 public:
  Attempt(Lowered& lowered, const LowerOptions& options)
      : Context(lowered.module.body, lowered.signature.examples), lowered_(lowered) {
    gpu = options.gpu;
    stands_alone = options.stands_alone;
    may_copy_variables = options.may_copy_variables;
  }

  absl::Status Run(const Plan& plan, std::span<const VariableSource> sources) {
    variable_sources = sources;
    writes_variable.resize(sources.size());
    if (!sources.empty()) steering_reads = FindSteeringReads(*plan.region);
    Items arguments;
    for (int i = 0; i < std::ssize(lowered_.signature.arguments); ++i) {
      ASSIGN_OR_RETURN(arguments.emplace_back(), AddArgument(i));
    }
    for (size_t i = 0; i < sources.size(); ++i) {
      const Array* value = std::get_if<Array>(&arguments[plan.arguments.size() + i]);
      variables.push_back(value == nullptr ? Array() : *value);
      if (sources[i].argument >= 0) arguments[sources[i].argument] = Handle{i};
    }
    arguments.resize(plan.arguments.size());
    ASSIGN_OR_RETURN(const Items results, LowerPlan(plan, std::move(arguments)));
    for (size_t i = 0; i < results.size(); ++i) {
      culprit_ = ProducerOf(plan, plan.results[i].slot);
      RETURN_IF_ERROR(AddResult(results[i]));
    }
    if (steered_ != nullptr && std::ranges::count(writes_variable, true) > 0) {
      // Compiled code publishes its writes when it ends, but the call that is to end the loop may
      // be waiting for them.
      culprit_ = steered_;
      return Unimplemented("%s: a variable steers its loop, and the region writes variables",
                           steered_->node->Describe());
    }
    culprit_ = nullptr;
    for (size_t i = 0; i < variables.size(); ++i) {
      if (!writes_variable[i] || !variables[i].has_value()) continue;
      lowered_.written.push_back(i);
      lowered_.module.body.yields.push_back(variables[i].value());
    }
    lowered_.callees = callees;
    lowered_.rereads = rereads;
    Signature& signature = lowered_.signature;
    signature.guards = assume.guards();
    // The mean of several calls may be one that the code does not cover, with a negative size.
    if (!signature.Admits(signature.typical)) signature.typical = signature.examples;
    lowered_.module.symbols = signature.typical;
    return absl::OkStatus();
  }

  absl::StatusOr<Items> Lower(const PlanSource& callee, Items arguments) override {
    if (callee.Peek() == nullptr)
      return Unimplemented("it calls a function that is recursive or faulty");
    ++depth_;
    absl::StatusOr<Items> results = LowerPlan(*callee.Peek(), std::move(arguments));
    --depth_;
    return results;
  }

  const Step* culprit() const { return culprit_; }

 private:
  static const Step* ProducerOf(const Plan& plan, int slot) {
    const auto found = std::ranges::find_if(
        plan.steps, [&](const Step& step) { return std::ranges::count(step.outputs, slot) > 0; });
    return found == plan.steps.end() ? nullptr : &*found;
  }

  absl::StatusOr<Item> AddArgument(int index) {
    Signature::Argument& argument = lowered_.signature.arguments[index];
    argument.elements_matter = false;
    if (!ir::kValueTypes.contains(argument.dtype)) return Opaque{index};
    const Array parameter(builder,
                          lowered_.module.body.AddParameter({argument.dtype, argument.dims}));
    RETURN_IF_ERROR(Admit(parameter));
    known.AddArgument(parameter.value(), argument);
    lowered_.parameters.push_back(index);
    return parameter;
  }

  absl::StatusOr<Item> AddConstant(const Plan::Constant& constant) {
    const auto& [slot, value, weight] = constant;
    const bool has_elements = weight == nullptr || value.data() != nullptr;
    if (ir::kValueTypes.contains(value.dtype())) {
      const ir::Attributes attributes = {.literal = has_elements ? value : Tensor(),
                                         .weight = weight};
      const Array array(
          builder, builder.Add(Opcode::kConstant, {}, {ir::TypeOf(value)}, attributes).result());
      if (Admit(array).ok()) return array;
    }
    if (has_elements) return Opaque{.constant = value};
    ASSIGN_OR_RETURN(const Tensor elements, weight->Unpack());
    return Opaque{.constant = elements.View(value.shape())};
  }

  absl::Status AddResult(const Item& result) {
    std::optional<Opaque>& source = lowered_.results.emplace_back();
    const Handle* handle = std::get_if<Handle>(&result);
    if (const Opaque* opaque = std::get_if<Opaque>(&result)) {
      source = *opaque;
    } else if (handle != nullptr && variable_sources[handle->index].argument >= 0) {
      source = Opaque{variable_sources[handle->index].argument};
    } else if (const Array* array = std::get_if<Array>(&result)) {
      // An argument that is returned unchanged bypasses the module, so that it is not copied.
      const ir::Values parameters = ir::Pointers(lowered_.module.body.parameters);
      const auto found = std::ranges::find(parameters, array->value());
      if (found != parameters.end())
        source = Opaque{lowered_.parameters[found - parameters.begin()]};
      if (found == parameters.end()) lowered_.module.body.yields.push_back(array->value());
    } else {
      return Unimplemented("a list or a handle leaves the region");
    }
    return absl::OkStatus();
  }

  // Checks an array against the limits, and guards its sizes so that it is empty in every call or
  // in none. Later stages rely on that.
  absl::Status Admit(Array x) {
    if (x.rank() > kHighestRank)
      return Unimplemented("a tensor has more than %d axes", kHighestRank);
    Dim bound = 1;
    for (const Dim& dim : x.dims()) {
      if (assume.Example(dim) < 1) {
        assume.Pin(dim);
      } else if (!assume.AtMost(1, dim) || !assume.AtMost(dim, kMostElements) ||
                 !assume.AtMost(bound *= dim, kMostElements)) {
        return Unimplemented("a tensor has more than %d elements", kMostElements);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Admit(const List& list) {
    for (const Array& piece : list.pieces.value_or(Arrays())) {
      if (piece.has_value()) RETURN_IF_ERROR(Admit(piece));
    }
    return Admit(list.elements.has_value() ? list.elements : list.is_set);
  }

  absl::StatusOr<Items> LowerPlan(const Plan& plan, Items arguments) {
    Items slots(plan.num_slots);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (plan.arguments[i] != Plan::kUnused) slots[plan.arguments[i]] = std::move(arguments[i]);
    }
    for (const Plan::Constant& constant : plan.constants) {
      ASSIGN_OR_RETURN(slots[constant.slot], AddConstant(constant));
    }
    const auto fetch = [&](const std::vector<SlotUse>& uses) {
      Items items;
      for (const SlotUse& use : uses) items.push_back(slots[use.slot]);
      return items;
    };
    for (const Step& step : plan.steps) {
      if (depth_ == 0) culprit_ = &step;
      if (++steps_ > kMostSteps)
        return Unimplemented("the region has more than %d steps", kMostSteps);
      Op op(*this, step, fetch(step.inputs));
      const absl::Status status = LowerStep(op);
      if (!assume.pinned().empty()) return absl::AbortedError("");
      if (absl::IsInvalidArgument(status) && step.callees.empty())
        sizes_behind_failure = op.InputSizes();
      if (!status.ok()) return WithContext(status, step.node->Describe());
      if (steered_ == nullptr && !rereads.empty()) steered_ = culprit_;
      for (size_t i = 0; i < step.outputs.size(); ++i)
        slots[step.outputs[i]] = std::move(op.outputs()[i]);
    }
    return fetch(plan.results);
  }

  absl::Status LowerStep(Op& op) {
    RETURN_IF_ERROR(CanLowerAlone(op.step(), gpu != nullptr));
    const Rule& rule = *AllRules().Find(op.node().op);
    for (int i = 0; i < op.num_inputs(); ++i) {
      const bool needs_array =
          rule.inputs != Rule::Inputs::kAny || ir::kValueTypes.contains(op.node().input_types[i]);
      if (needs_array && !std::holds_alternative<Array>(op.items()[i]))
        return Unimplemented("input %d is beyond the compiler's limits", i);
    }
    if (rule.inputs == Rule::Inputs::kChecked) RETURN_IF_ERROR(op.CheckShapes());
    RETURN_IF_ERROR(rule.lower(op));
    for (const TensorArray& array : tensor_arrays) RETURN_IF_ERROR(Admit(array.list));
    for (int i = 0; i < op.num_outputs(); ++i) {
      if (const List* list = std::get_if<List>(&op.outputs()[i])) RETURN_IF_ERROR(Admit(*list));
      const Array* output = std::get_if<Array>(&op.outputs()[i]);
      if (output == nullptr) continue;
      RETURN_IF_ERROR(Admit(*output));
      if (output->dtype() != op.output_dtype(i) ||
          !Compatible(assume.Example(output->dims()), op.example_output(i)))
        return Internal("the lowering gives %s, but the op %v%v", output->value()->type.ToString(),
                        op.output_dtype(i), op.example_output(i));
    }
    return absl::OkStatus();
  }

  Lowered& lowered_;
  const Step* culprit_ = nullptr;
  // This is the region's first step in which a variable steers a loop.
  const Step* steered_ = nullptr;
  int depth_ = 0, steps_ = 0;
};

}  // namespace

absl::StatusOr<Lowered> Lower(const Plan& plan, std::span<const VariableSource> variables,
                              Signature signature, const Step** culprit,
                              const LowerOptions& options) {
  if (variables.size() > kMostVariables)
    return Unimplemented("the region has more than %d variables", kMostVariables);
  constexpr int kMostAttempts = 256;
  std::map<const Node*, Dims> list_elements;
  for (int i = 0; i < kMostAttempts; ++i) {
    Lowered lowered;
    lowered.signature = signature;
    Attempt attempt(lowered, options);
    attempt.list_elements = std::move(list_elements);
    const absl::Status status = attempt.Run(plan, variables);
    list_elements = std::move(attempt.list_elements);
    for (const int symbol : attempt.assume.pinned()) {
      signature.Pin(symbol);
      list_elements.clear();
    }
    if (absl::IsAborted(status) || !attempt.assume.pinned().empty()) continue;
    *culprit = attempt.culprit();
    RETURN_IF_ERROR(status);
    RETURN_IF_ERROR(ir::Verify(lowered.module));
    return lowered;
  }
  return Unimplemented("the region has more than %d lists", kMostAttempts);
}

absl::Status CanLower(const Step& step) {
  RETURN_IF_ERROR(WithContext(CanLowerAlone(step), step.node->Describe()));
  for (const auto& callee : step.callees) {
    if (callee->Peek() == nullptr)
      return Unimplemented("%s: it calls a function that is recursive or faulty",
                           step.node->Describe());
    for (const Step& inner : callee->Peek()->steps) RETURN_IF_ERROR(CanLower(inner));
  }
  return absl::OkStatus();
}

bool Computes(const Step& step) {
  const Rule* rule = AllRules().Find(step.node->op);
  if (rule == nullptr)
    return !step.node->Is("RestoreV2") && !step.node->Is("Switch") && !step.node->Is("Merge");
  return rule->computes || std::ranges::any_of(step.callees, [](const auto& callee) {
           return callee->Peek() == nullptr || std::ranges::any_of(callee->Peek()->steps, Computes);
         });
}

bool WritesPartOfVariable(const Step& step) {
  const Rule* rule = AllRules().Find(step.node->op);
  return rule != nullptr && rule->writes_part_of_variable;
}

}  // namespace runnel::lowering

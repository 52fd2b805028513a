// The gradient of a While is two loops. The first runs the iterations again, and pushes onto stacks
// the state that the gradient needs. The second pops it, from the last iteration to the first.
#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "common_runtime/gradients/differentiator.h"
#include "common_runtime/graph/order.h"
#include "framework/base/errors.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

Term Int(GraphBuilder& builder, int32_t value) {
  return {builder, builder.Constant(Tensor::Scalar(value))};
}

// Whether the body returns a loop variable unchanged. A nested loop is assumed to return its
// handles unchanged, and its own gradient checks that.
bool IsInvariant(const Region& body, int variable) {
  Edge edge = body.results()[variable];
  while (edge.node->Is("Identity") || edge.node->Is("IdentityN") ||
         (edge.dtype() == DataType::kResource &&
          (edge.node->Is("While") || edge.node->Is("StatelessWhile"))))
    edge = edge.node->inputs[edge.index];
  return edge.node == body.arguments[variable];
}

class LoopGradient {
 public:
  LoopGradient(Differentiator& differentiator, Node& loop, std::span<const Edge> dys, Graph& graph)
      : differentiator_(differentiator),
        ops_(differentiator.library().ops()),
        loop_(loop),
        callees_(CalleesOf(loop)),
        outer_(graph, ops_, loop, dys),
        variables_(loop.num_inputs()) {}

  absl::StatusOr<std::vector<Edge>> Build(const std::vector<bool>& wanted) {
    ASSIGN_OR_RETURN(body_, differentiator_.Open(callees_[1]));
    RETURN_IF_ERROR(FindActiveVariables(wanted));
    RETURN_IF_ERROR(DifferentiateBody());
    return AddBackwardLoop();
  }

 private:
  struct Variable {
    bool is_invariant = false;
    // An active variable depends on a wanted input.
    bool is_active = false;
    // This is set if the variable changes and the backward loop carries its gradient.
    bool has_dy = false;
    // Within the body, `dy` is the gradient of the variable's result and `dx` that of its argument.
    Edge dy = {}, dx = {};
  };

  int size() const { return loop_.num_inputs(); }
  Edge argument(int i) const { return body_->arguments[i]->output(); }

  std::vector<Edge> ActiveArguments() const {
    std::vector<Edge> arguments;
    for (int i = 0; i < size(); ++i) {
      if (variables_[i].is_active) arguments.push_back(argument(i));
    }
    return arguments;
  }

  absl::Status FindActiveVariables(const std::vector<bool>& wanted) {
    for (int i = 0; i < size(); ++i) {
      variables_[i] = {.is_invariant = IsInvariant(*body_, i), .is_active = wanted[i]};
      if (argument(i).dtype() == DataType::kResource && !variables_[i].is_invariant)
        return NotFound("a loop has a gradient only if its resources stay the same");
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      const auto dependents = differentiator_.Dependents(body_->graph.nodes(), ActiveArguments());
      for (int i = 0; i < size(); ++i) {
        if (!variables_[i].is_active && dependents.contains(body_->results()[i]))
          has_grown = variables_[i].is_active = true;
      }
    }
    for (int i = 0; i < size(); ++i) {
      Variable& variable = variables_[i];
      variable.has_dy = variable.is_active && !variable.is_invariant && outer_.has_dy(i);
    }
    return absl::OkStatus();
  }

  // Differentiates the body. A variable whose argument gets a gradient has one for its result in
  // the iteration before, so the work repeats until no more variables gain one.
  absl::Status DifferentiateBody() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      ASSIGN_OR_RETURN(body_, differentiator_.Open(callees_[1]));
      std::vector<Edge> ys, dys;
      for (int i = 0; i < size(); ++i) {
        if (!variables_[i].has_dy) continue;
        ys.push_back(body_->results()[i]);
        variables_[i].dy = dys.emplace_back(AddArgument(*body_, "dy", ys.back().dtype())->output());
      }
      ASSIGN_OR_RETURN(const std::vector<Edge> dxs,
                       differentiator_.Backpropagate(*body_, ActiveArguments(), ys, dys));
      for (size_t next = 0; Variable& variable : variables_) {
        variable.dx = variable.is_active ? dxs[next++] : Edge();
        if (variable.dx.node != nullptr && !variable.is_invariant && !variable.has_dy)
          has_grown = variable.has_dy = true;
      }
    }
    return absl::OkStatus();
  }

  Node* AddLoop(std::vector<Edge> inputs, const FunctionRef& cond, const FunctionRef& body) {
    const auto is_stateful = [&](const FunctionRef& function) {
      return differentiator_.library().Find(function.name)->signature.is_stateful;
    };
    Node* const loop =
        outer_.AddNode(is_stateful(cond) || is_stateful(body) ? "While" : "StatelessWhile",
                       std::move(inputs), {{"cond", cond}, {"body", body}});
    loop->control_inputs = loop_.control_inputs;
    return loop;
  }

  // Adds the loop that repeats the forward pass. After the original variables, it has the number of
  // iterations, and then a stack for each of `stacked`.
  absl::StatusOr<Node*> AddRecordingLoop(const std::vector<int>& stacked) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Region> cond, differentiator_.Open(callees_[0]));
    ASSIGN_OR_RETURN(const std::unique_ptr<Region> body, differentiator_.Open(callees_[1]));
    GraphBuilder builder(body->graph, ops_);
    std::vector<Edge> inputs = loop_.inputs, results = body->sink->inputs;
    const auto add_variable = [&](Edge initial) {
      inputs.push_back(initial);
      AddArgument(*cond, "record", initial.dtype());
      return Term(builder, AddArgument(*body, "record", initial.dtype())->output());
    };
    results.push_back(add_variable(outer_.Int(0)) + 1);
    for (const int i : stacked) {
      const Edge empty = outer_.Add("EmptyTensorList", {outer_.Int(-1), outer_.Int(-1)},
                                    {{"element_dtype", loop_.input_types[i]}});
      results.push_back(
          add_variable(empty).Apply("TensorListPushBack", {body->arguments[i]->output()}));
    }
    ASSIGN_OR_RETURN(const FunctionRef cond_function,
                     differentiator_.Publish(*cond, "recording", cond->sink->inputs));
    ASSIGN_OR_RETURN(const FunctionRef body_function,
                     differentiator_.Publish(*body, "recording", results));
    return AddLoop(inputs, cond_function, body_function);
  }

  // Marks the variables whose value in each iteration the gradients need.
  std::vector<bool> FindNeededValues() const {
    std::vector<Node*> roots;
    for (const Variable& variable : variables_) {
      if (variable.dx.node != nullptr) roots.push_back(variable.dx.node);
    }
    std::vector<bool> needed(size());
    // Arguments come first in a pruned region, so an argument's id is its index.
    for (const Node* node : Ancestors(body_->graph, roots)) {
      if (node->id < size()) needed[node->id] = true;
    }
    return needed;
  }

  // Turns `body_` into the backward loop's body, whose first variable counts down.
  absl::StatusOr<std::vector<Edge>> AddBackwardLoop() {
    GraphBuilder builder(body_->graph, ops_);
    for (int i = 0; i < size(); ++i) {
      Variable& variable = variables_[i];
      if (variable.has_dy && variable.dx.node == nullptr)
        variable.dx = builder.Add("ZerosLike", {argument(i)});
    }
    const std::vector<bool> needed = FindNeededValues();
    std::vector<int> stacked;
    for (int i = 0; i < size(); ++i) {
      if (needed[i] && !variables_[i].is_invariant) stacked.push_back(i);
    }
    ASSIGN_OR_RETURN(Node* const recording, AddRecordingLoop(stacked));

    const std::vector<Node*> old_arguments = std::exchange(body_->arguments, {});
    std::vector<Edge> inputs, results;
    const auto add_variable = [&](Edge initial) {
      inputs.push_back(initial);
      return Term(builder, AddArgument(*body_, "state", initial.dtype())->output());
    };
    results.push_back(add_variable(recording->output(size())) - 1);
    for (int next = size() + 1; const int i : stacked) {
      Node* const popped = builder.AddNode(
          "TensorListPopBack", {add_variable(recording->output(next++)), Int(builder, -1)},
          {{"element_dtype", loop_.input_types[i]}});
      results.push_back(popped->output(0));
      builder.RewriteAsIdentity(*old_arguments[i], {popped->output(1)});
    }
    // Each variable's gradient has this position among the backward loop's variables.
    std::vector<int> places(size(), -1);
    for (int i = 0; i < size(); ++i) {
      const Variable& variable = variables_[i];
      if (variable.is_invariant && needed[i]) {
        inputs.push_back(loop_.inputs[i]);
        results.push_back(body_->arguments.emplace_back(old_arguments[i])->output());
      }
      if (variable.dx.node == nullptr) continue;
      places[i] = static_cast<int>(inputs.size());
      const Edge initial = outer_.has_dy(i)
                               ? outer_.dy(i)
                               : ZeroGradient(outer_, loop_.output(i), variable.dx.dtype());
      if (variable.is_invariant) {
        results.push_back(builder.Add("AddN", {add_variable(initial), variable.dx}));
      } else {
        builder.RewriteAsIdentity(*variable.dy.node, {add_variable(initial)});
        results.push_back(variable.dx);
      }
    }

    Region cond;
    cond.name = callees_[0].function.name;
    for (const Edge& input : inputs) AddArgument(cond, "state", input.dtype());
    GraphBuilder cond_builder(cond.graph, ops_);
    const Edge goes_on = Term(cond_builder, cond.arguments[0]->output()) > 0;
    ASSIGN_OR_RETURN(const FunctionRef cond_function,
                     differentiator_.Publish(cond, "gradient", {goes_on}));
    ASSIGN_OR_RETURN(const FunctionRef body_function,
                     differentiator_.Publish(*body_, "gradient", results));
    Node* const backward = AddLoop(inputs, cond_function, body_function);
    std::vector<Edge> gradients(size());
    for (int i = 0; i < size(); ++i) {
      if (places[i] >= 0) {
        gradients[i] = backward->output(places[i]);
      } else if (variables_[i].is_invariant && outer_.has_dy(i)) {
        gradients[i] = outer_.dy(i);
      }
    }
    return gradients;
  }

  Differentiator& differentiator_;
  const OpRegistry& ops_;
  Node& loop_;
  const std::vector<Callee> callees_;  // The condition and the body.
  GradientBuilder outer_;
  std::unique_ptr<Region> body_;
  std::vector<Variable> variables_;
};

}  // namespace

absl::StatusOr<std::vector<Edge>> DifferentiateLoop(Differentiator& differentiator, Node& node,
                                                    std::span<const Edge> dys,
                                                    const std::vector<bool>& wanted, Graph& graph) {
  return LoopGradient(differentiator, node, dys, graph).Build(wanted);
}

}  // namespace runnel

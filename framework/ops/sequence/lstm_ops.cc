#include "framework/ops/sequence/lstm_ops.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

// In the patterns, t counts the steps, b the batch, c the cells and g the gates.

// Input `weights` is the recurrent matrix.
ShapeFunction RecurrenceShape(std::string_view pattern, int weights) {
  return [=](ShapeContext& c) -> absl::Status {
    RETURN_IF_ERROR(MatchShapes(c, pattern));
    const Shape& w = c.input(weights);
    if (Compatible(MultiplyDims(w.dim(0), 4), w.dim(1))) return absl::OkStatus();
    return InvalidArgument("w has %d columns, but must have four for each of %d cells", w.dim(1),
                           w.dim(0));
  };
}

// The inputs of an LSTM op by their names. Those of a single cell become sequences of one step.
class Layer {
 public:
  explicit Layer(Composer& c)
      : c_(c), is_cell_(c.node().op.starts_with("LSTMBlockCell")), attrs_(c.node().attrs) {
    attrs_.Set("forget_first", c.node().op.ends_with("V2"));
  }

  bool is_cell() const { return is_cell_; }

  Term Input(std::string_view name) const {
    const std::vector<ArgDef>& inputs = c_.node().def->inputs;
    return {c_, c_.input(static_cast<int>(std::ranges::find(inputs, name, &ArgDef::name) -
                                          inputs.begin()))};
  }
  Term Sequence(std::string_view name) const {
    return is_cell_ ? AsStep(Input(name)) : Input(name);
  }
  Term Steps() const {
    return is_cell_ ? Term(c_, c_.Constant(Tensor::Scalar<int64_t>(1))) : Input("seq_len_max");
  }

  // Returns the rows of w that multiply x, and those that multiply h.
  std::pair<Term, Term> Weights() const {
    const Term w(c_, Matched(c_, "?g,g", {Input("w"), Input("b")}));
    return w.SplitOff(0, Input("wci").Apply("Size"));
  }

  // Returns, for each step, the value that `name` had after the previous step.
  Term Before(std::string_view name) const {
    const Term first = AsStep(Input(absl::StrCat(name, "_prev")));
    return is_cell_ ? first
                    : Concat(0, {first, Input(name)})
                          .SplitOff(0, Term(c_, c_.Constant(Tensor::Scalar(1))))
                          .first;
  }

  // Zeroes the part of `sequence` past the last step, whose contents are unspecified.
  Term Used(Term sequence) const {
    if (is_cell_) return sequence;
    const Term is_used = Range(c_, 0, sequence.Dim(0)).Cast(DataType::kInt64) < Steps();
    return Select(is_used.Reshape({-1, 1, 1}), sequence, sequence.Number(0));
  }

  std::vector<Term> Recur(std::string_view op, std::vector<Edge> inputs) const {
    Node* node = c_.AddNode(op, std::move(inputs), attrs_);
    std::vector<Term> outputs;
    for (int i = 0; i < node->num_outputs(); ++i) outputs.emplace_back(c_, node->output(i));
    return outputs;
  }

  Term Result(Term sequence) const {
    return is_cell_ ? sequence.Apply("Squeeze", {}, {{"squeeze_dims", std::vector<int64_t>{0}}})
                    : sequence;
  }

 private:
  Term AsStep(Term x) const { return x.Apply("ExpandDims", {IntVector(c_, {0})}); }

  Composer& c_;
  const bool is_cell_;
  AttrMap attrs_;
};

void ComposeForward(Composer& c) {
  const Layer layer(c);
  const auto [w_x, w_h] = layer.Weights();
  const Term gates =
      layer.Sequence("x").Apply("BatchMatMulV2", {w_x}).Apply("BiasAdd", {layer.Input("b")});
  std::vector<Edge> outputs;
  for (const Term& output : layer.Recur(
           kLstmForwardOp, {layer.Steps(), gates, layer.Input("cs_prev"), layer.Input("h_prev"),
                            w_h, layer.Input("wci"), layer.Input("wcf"), layer.Input("wco")}))
    outputs.push_back(layer.Result(output));
  c.SetOutputs(outputs);
}

// Returns the gradients of wci, wcf and wco.
std::vector<Edge> PeepholeGradients(const Composer& c, const Layer& layer, Term dgates,
                                    Term cs_before) {
  if (!c.attr("use_peephole").boolean()) return {3, layer.Input("wci").Apply("ZerosLike")};
  const std::vector<Term> blocks = dgates.Split(2, 4);
  return {(blocks[0] * cs_before).Sum({0, 1}),
          (blocks[c.node().op.ends_with("V2") ? 1 : 2] * cs_before).Sum({0, 1}),
          (blocks[3] * layer.Used(layer.Sequence("cs"))).Sum({0, 1})};
}

void ComposeBackward(Composer& c) {
  const Layer layer(c);
  const auto [w_x, w_h] = layer.Weights();
  const Term cs_before = layer.Used(layer.Before("cs"));
  std::vector<Edge> inputs = {layer.Steps(), cs_before, w_h};
  for (const char* name : {"wci", "wcf", "wco"}) inputs.push_back(layer.Input(name));
  for (const char* name : {"i", "f", "o", "ci", "co", "cs_grad", "h_grad"})
    inputs.push_back(layer.Sequence(name));
  const std::vector<Term> results = layer.Recur(kLstmBackwardOp, inputs);
  const Term dgates = results[0], dcs_prev = results[1], dh_prev = results[2];
  const std::vector<Edge> peepholes = PeepholeGradients(c, layer, dgates, cs_before);
  if (layer.is_cell())
    return c.SetOutputs({dcs_prev, layer.Result(dgates), peepholes[0], peepholes[1], peepholes[2]});

  const Term x = layer.Input("x");
  const Edge dx = Matched(c, "*,*", {dgates.Apply("BatchMatMulV2", {w_x}, {{"adj_y", true}}), x});
  const Term dw = layer.Used(Concat(2, {x, layer.Before("h")}))
                      .Apply("Einsum", {dgates}, {{"equation", "tbj,tbg->jg"}});
  c.SetOutputs(
      {dx, dcs_prev, dh_prev, dw, peepholes[0], peepholes[1], peepholes[2], dgates.Sum({0, 1})});
}

void DefineRecurrences(OpRegistry& ops, const std::string& results) {
  const auto define = [&](std::string_view name, const std::string& signature) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({"T: floating", "use_peephole: bool", "forget_first: bool"})
        .Widens();
  };
  define(
      kLstmForwardOp,
      "(steps: int64, gates: T, cs_prev: T, h_prev: T, w_h: T, wci: T, wcf: T, wco: T)" + results)
      .Attrs({"forget_bias: float = 0", "cell_clip: float"})
      .Shapes(RecurrenceShape(",tbg,bc,bc,cg,c,c,c->tbc,tbc,tbc,tbc,tbc,tbc,tbc", 4));
  define(kLstmBackwardOp,
         "(steps: int64, cs_before: T, w_h: T, wci: T, wcf: T, wco: T, i: T, f: T, o: T, ci: T, "
         "co: T, cs_grad: T, h_grad: T) -> (gates_grad: T, cs_prev_grad: T, h_prev_grad: T)")
      .Shapes(RecurrenceShape(",tbc,cg,c,c,c,tbc,tbc,tbc,tbc,tbc,tbc,tbc->tbg,bc,bc", 2));
}

}  // namespace

void DefineLstmOps(OpRegistry& ops) {
  const std::string layer = "x: T, cs_prev: T, h_prev: T, w: T, wci: T, wcf: T, wco: T, b: T",
                    gates = "i: T, cs: T, f: T, o: T, ci: T, co: T",
                    results = absl::StrCat(" -> (", gates, ", h: T)"),
                    peepholes = "wci_grad: T, wcf_grad: T, wco_grad: T";
  DefineRecurrences(ops, results);

  const auto forward = [&](std::string_view name, std::string_view steps) -> OpDef& {
    return ops.Define(name, absl::StrCat("(", steps, layer, ")", results))
        .Attrs({"T: floating", "use_peephole: bool = false"})
        .ComposedBy(ComposeForward);
  };
  constexpr std::string_view kSteps = "seq_len_max: int64, ";
  forward("LSTMBlockCell", "").Attrs({"forget_bias: float = 1", "cell_clip: float = 3"});
  forward("BlockLSTM", kSteps).Attrs({"forget_bias: float = 1", "cell_clip: float = 3"});
  forward("BlockLSTMV2", kSteps).Attrs({"cell_clip: float = 0"});

  const auto backward = [&](std::string_view name, const std::string& signature) {
    ops.Define(name, signature)
        .Attrs({"T: floating", "use_peephole: bool"})
        .ComposedBy(ComposeBackward);
  };
  backward(
      "LSTMBlockCellGrad",
      absl::StrCat("(", layer, ", ", gates,
                   ", cs_grad: T, h_grad: T) -> (cs_prev_grad: T, dicfo: T, ", peepholes, ")"));
  for (const char* name : {"BlockLSTMGrad", "BlockLSTMGradV2"}) {
    backward(name, absl::StrCat("(", kSteps, layer, ", ", gates,
                                ", h: T, cs_grad: T, h_grad: T) -> (x_grad: T, cs_prev_grad: T, "
                                "h_prev_grad: T, w_grad: T, ",
                                peepholes, ", b_grad: T)"));
  }
}

}  // namespace runnel

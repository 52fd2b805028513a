#include <utility>
#include <vector>

#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/sequence/family.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

// In the patterns, b counts the batch, c the cells, j the inputs and cells, and g the gates.

void ComposeCell(Composer& c) {
  const Term x(c, Matched(c, "b?,bc,jg,jc,g,c", c.node().inputs)), previous(c, c.input(1));
  const auto layer = [&](Term state, int weights, int bias) {
    return Concat(1, {x, state})
        .Apply("MatMul", {c.input(weights)})
        .Apply("BiasAdd", {c.input(bias)});
  };
  const std::vector<Term> gates = layer(previous, 2, 4).Apply("Sigmoid").Split(1, 2);
  const Term reset(c, Matched(c, "*,*", {gates[0], previous})), update = gates[1];
  const Term candidate = layer(previous * reset, 3, 5).Apply("Tanh");
  c.SetOutputs({reset, update, candidate, update * (previous - candidate) + candidate});
}

void ComposeCellGrad(Composer& c) {
  const Term x(c, Matched(c, "b?,bc,jg,jc,g,c,bc,bc,bc,bc", c.node().inputs));
  const Term previous(c, c.input(1)), reset(c, c.input(6)), update(c, c.input(7)),
      candidate(c, c.input(8)), dh(c, c.input(9));
  // Gives the gradients of a layer's two inputs: x, and the state.
  const auto through = [&](int weights, Term gradient) {
    const auto [dx, dstate] = gradient.Apply("MatMul", {c.input(weights)}, {{"transpose_b", true}})
                                  .SplitOff(1, previous.Dim(1));
    return std::pair(Term(c, Matched(c, "*,*", {dx, x})), dstate);
  };
  const Term dcandidate = dh * (1 - update) * (1 - candidate * candidate);
  const auto [dx_by_candidate, dreset_state] = through(3, dcandidate);
  const Term dgates = Concat(1, {dreset_state * previous * reset * (1 - reset),
                                 dh * (previous - candidate) * update * (1 - update)});
  const auto [dx_by_gates, dstate] = through(2, dgates);
  c.SetOutputs({dx_by_gates + dx_by_candidate, dstate + dreset_state * reset + dh * update,
                dcandidate, dgates});
}

}  // namespace

void DefineGruOps(OpRegistry& ops) {
  ops.Define("GRUBlockCell",
             "(x: T, h_prev: T, w_ru: T, w_c: T, b_ru: T, b_c: T) -> (r: T, u: T, c: T, h: T)")
      .Attrs({"T: floating"})
      .ComposedBy(ComposeCell);
  ops.Define("GRUBlockCellGrad",
             "(x: T, h_prev: T, w_ru: T, w_c: T, b_ru: T, b_c: T, r: T, u: T, c: T, d_h: T) -> "
             "(d_x: T, d_h_prev: T, d_c_bar: T, d_r_bar_u_bar: T)")
      .Attrs({"T: floating"})
      .ComposedBy(ComposeCellGrad);
}

}  // namespace runnel

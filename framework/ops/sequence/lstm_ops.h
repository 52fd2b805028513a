#ifndef RUNNEL_FRAMEWORK_OPS_SEQUENCE_LSTM_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SEQUENCE_LSTM_OPS_H_

#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// Only the part of an LSTM that depends on the previous step has kernels. The rest is composed of
// other ops, and so becomes a few large matmuls over all the steps. Both ops below leave zeros from
// step `steps` on.
//
// The columns of the gates have four blocks: input, then forget and candidate, then output. The
// attribute `forget_first` gives the order of the middle two.

// Takes (steps, gates, cs_prev, h_prev, w_h, wci, wcf, wco), where `gates` is the share of the
// inputs and the bias. Gives BlockLSTM's results.
inline constexpr std::string_view kLstmForwardOp = "_LstmForward";

// Takes (steps, cs_before, w_h, wci, wcf, wco, i, f, o, ci, co, cs_grad, h_grad), where `cs_before`
// has the state that each step began with. Gives the gradients of the gates, cs_prev and h_prev.
inline constexpr std::string_view kLstmBackwardOp = "_LstmBackward";

// BlockLSTM, LSTMBlockCell and their gradients.
void DefineLstmOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SEQUENCE_LSTM_OPS_H_

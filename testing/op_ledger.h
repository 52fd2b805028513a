#ifndef RUNNEL_TESTING_OP_LEDGER_H_
#define RUNNEL_TESTING_OP_LEDGER_H_

#include <span>

#include "absl/status/status.h"
#include "common_runtime/session/session.h"

// The ledger lists the ops that a test program has run through TestModel, so that
// //testing:every_op_test can tell which have no test.

namespace runnel {

// The environment variable that names the ledger's file, which has an op on each line.
inline constexpr char kOpLedgerVariable[] = "RUNNEL_OP_LEDGER";

// As Session::Run. If a ledger is named and the run succeeds, it gets the ops of the nodes that the
// request depends on, and those of the executor's steps, which passes and compositions have made.
absl::Status RunAndEnterInLedger(Session& session, const Request& request,
                                 std::span<const Tensor> inputs, std::span<Tensor> outputs,
                                 RunOptions options);

}  // namespace runnel

#endif  // RUNNEL_TESTING_OP_LEDGER_H_

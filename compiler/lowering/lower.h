#ifndef RUNNEL_COMPILER_LOWERING_LOWER_H_
#define RUNNEL_COMPILER_LOWERING_LOWER_H_

#include <map>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "compiler/ir/ir.h"
#include "compiler/lowering/item.h"
#include "compiler/lowering/signature.h"
#include "compiler/lowering/variables.h"
#include "framework/accelerator.h"

namespace runnel::lowering {

// A plan as a module. A call's tensors are the plan's arguments, and then the value of each
// variable.
struct Lowered {
  ir::Module module;
  Signature signature;
  std::vector<int> parameters;  // Which of the call's tensors each is.
  // For each of the plan's results: nothing if it is the module's next, and else where it comes
  // from.
  std::vector<std::optional<Opaque>> results;
  std::vector<size_t> written;  // The variables whose new values are the module's last results.
  std::vector<const Step*> callees;  // Of the library calls.
  // By callee, for the library calls that fetch a variable's present value: which variable it is.
  std::map<int, size_t> rereads;
};

struct LowerOptions {
  // If the code is for a GPU, the steps that are placed there are lowered too, so the plan's
  // arguments and results must all be on the host.
  const AcceleratorTraits* gpu = nullptr;
  // There are no library calls, even where a kernel would be faster.
  bool stands_alone = false;
  // A write that leaves most of a large variable as it is, is lowered although it then costs a copy
  // of the whole.
  bool may_copy_variables = false;
};

// UNIMPLEMENTED says why the plan cannot be compiled, and `culprit` is then the step to blame, if
// one is. Any other error is one that the executor raises too, for the signature's example.
absl::StatusOr<Lowered> Lower(const Plan& plan, std::span<const VariableSource> variables,
                              Signature signature, const Step** culprit,
                              const LowerOptions& options = {});

// OK unless the step, or one that it calls, would be declined whatever the shapes.
absl::Status CanLower(const Step& step);
// Whether the step, or one that it calls, does more than hand tensors on.
bool Computes(const Step& step);
// Whether the step itself writes some of a variable's elements, which its kernel does in place.
bool WritesPartOfVariable(const Step& step);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LOWER_H_

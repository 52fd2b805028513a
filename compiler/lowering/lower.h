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
#include "framework/execution/accelerator.h"

namespace runnel::lowering {

// The result of lowering a plan: an IR module, and how a call's tensors map to its parameters and
// results. The *call's tensors* are the plan's arguments, followed by the value of each variable.
struct Lowered {
  ir::Module module;
  Signature signature;
  // Parameter i of the module is the call's tensor at `parameters[i]`.
  std::vector<int> parameters;
  // There is an entry for each of the plan's results. An empty entry takes the module's next
  // result. Any other names an argument or a constant that is returned as it is.
  std::vector<std::optional<Opaque>> results;
  std::vector<size_t> written;  // The module's last results are the new values of these variables.
  std::vector<const Step*> callees;  // A library call's `callee` is an index into these steps.
  // Some library calls fetch a variable's current value. This maps their callees to the variables.
  std::map<int, size_t> rereads;
};

struct LowerOptions {
  // If the code is for a GPU, the steps that are placed there are lowered too, so the plan's
  // arguments and results must all be on the host.
  const AcceleratorTraits* gpu = nullptr;
  // If this is set, the code makes no library calls, even where a kernel would be faster.
  bool stands_alone = false;
  // If this is set, a write to a small part of a large variable is lowered too, although it then
  // costs a copy of the whole.
  bool may_copy_variables = false;
};

// Translates a plan into IR, for the calls that `signature` covers. UNIMPLEMENTED says why the plan
// cannot be compiled, and `culprit` is then the step to blame, if there is one. Any other error is
// one that the executor also raises for the signature's example.
absl::StatusOr<Lowered> Lower(const Plan& plan, std::span<const VariableSource> variables,
                              Signature signature, const Step** culprit,
                              const LowerOptions& options = {});

// Returns OK unless the step, or one that it calls, would be declined whatever the shapes.
absl::Status CanLower(const Step& step);
// Whether the step, or one that it calls, does more than hand tensors on.
bool Computes(const Step& step);
// Whether the step itself writes some of a variable's elements, which its kernel does in place.
bool WritesPartOfVariable(const Step& step);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LOWER_H_

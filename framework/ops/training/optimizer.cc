#include "framework/ops/training/optimizer.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/variable_ops.h"

namespace runnel {

namespace {

std::string OpName(const Optimizer& optimizer, bool is_resource, bool is_sparse) {
  return absl::StrCat(is_resource ? "Resource" : "", is_sparse ? "Sparse" : "", "Apply",
                      optimizer.name);
}

std::string Signature(const Optimizer& optimizer, bool is_resource, bool is_sparse) {
  std::vector<std::string> inputs;
  for (const std::string_view name : absl::StrSplit(optimizer.variable_names, ' '))
    inputs.push_back(absl::StrCat(name, is_resource ? ": resource" : ": ref T"));
  for (const std::string_view name : absl::StrSplit(optimizer.value_names, ' '))
    inputs.push_back(absl::StrCat(name, name == "global_step" ? ": int64" : ": T"));
  if (is_sparse) inputs[optimizer.gradient()] = "grad: T, indices: Tindices";
  return absl::StrCat("(", absl::StrJoin(inputs, ", "), ") -> ",
                      is_resource ? "()" : "(out: ref T)");
}

// The variables' shapes are known only to the kernel.
ShapeFunction ShapeFunctionOf(const OpDef& op, int variables, int gradient) {
  return [inputs = op.inputs, variables, gradient](ShapeContext& c) -> absl::Status {
    for (int i = variables; i < c.num_inputs(); ++i) {
      const std::string& name = inputs[i].name;
      if (i != gradient) RETURN_IF_ERROR(c.RequireRank(i, name == "indices" ? 1 : 0, name));
    }
    return c.num_outputs() == 0 ? absl::OkStatus() : SameShapeAsInput(c);
  };
}

void DefineOp(const Optimizer& optimizer, bool is_resource, bool is_sparse, OpRegistry& ops) {
  OpDef& op = ops.Define(OpName(optimizer, is_resource, is_sparse),
                         Signature(optimizer, is_resource, is_sparse));
  op.Attrs({"T: numeric", "use_locking: bool = false"});
  if (is_sparse) op.Attrs({"Tindices: index"});
  if (const auto& [name, by_default] = optimizer.flag; !name.empty())
    op.Attrs({absl::StrCat(name, ": bool = ", by_default ? "true" : "false")});
  op.Shapes(ShapeFunctionOf(op, optimizer.variables(), optimizer.gradient()));
  if (is_resource) {
    op.Stateful(Effect::kWrites);
  } else {
    DefineHandleForm(ops, op).Shapes(op.shape_function);
  }
}

}  // namespace

std::vector<std::string> Optimizer::PlannedOps(bool is_sparse) const {
  std::vector<std::string> names;
  if (is_sparse && !Has(kSparse)) return names;
  names.push_back(OpName(*this, true, is_sparse));
  if (!Has(kResourceOnly)) names.push_back(HandleFormOf(OpName(*this, false, is_sparse)));
  return names;
}

void DefineOptimizerOps(const Optimizer& optimizer, OpRegistry& ops) {
  for (const bool is_sparse : {false, true}) {
    if (is_sparse && !optimizer.Has(Optimizer::kSparse)) continue;
    DefineOp(optimizer, true, is_sparse, ops);
    if (!optimizer.Has(Optimizer::kResourceOnly)) DefineOp(optimizer, false, is_sparse, ops);
  }
}

}  // namespace runnel

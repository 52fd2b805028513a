"""Variables, and the optimizers that update them."""

from recording.cases import case
from recording.graph import op
from recording.tensors import floats, int64, positives
from recording.variables import on_variables

on_variables(
    "Assign AssignAdd AssignSub AssignAddVariableOp AssignSubVariableOp AssignVariableOp", [floats(2)], floats(2)
)
on_variables("Assign", [floats(2)], floats(3), fails=True)
on_variables("DisableCopyOnRead IsVariableInitialized VariableShape VarIsInitializedOp", [floats(2, 1)])
on_variables("CountUpTo", [int64(2)], limit=3)
on_variables("CountUpTo", [int64(3)], limit=3, fails=True)
on_variables("ResourceCountUpTo", [int64(2)], limit=3, T="int64")
case(op.Assign(op.Variable(dtype="float32", shape=[2]), floats(2)))
handle = op.VarHandleOp(dtype="float32", shape=[], shared_name="v")
case(op.ReadVariableOp(handle, dtype="float32"), fails=True)
case(op.AssignVariableOp(handle, 1.5), op.DestroyResourceOp(handle), op.VarIsInitializedOp(handle))
# Each node with this name makes a variable of its own.
first, second = (
    op.VarHandleOp(dtype="float32", shape=[], shared_name="cd2c89b7-88b7-44c8-ad83-06c2a9158347") for _ in range(2)
)
case(op.AssignVariableOp(first, 1.5), op.AssignVariableOp(second, 2.5), op.ReadVariableOp(first, dtype="float32"))
scratch = op.Assign(op.TemporaryVariable(shape=[2], dtype="float32", var_name="t"), floats(2))
case(op.DestroyTemporaryVariable(op.AssignAdd(scratch, floats(2)), var_name="t"))

on_variables("ResourceGather", [floats(3, 2)], [2, 0], dtype="float32")
on_variables("ResourceGather", [floats(2, 3)], [[2], [0]], dtype="float32", batch_dims=1)
on_variables("ResourceGatherNd", [floats(2, 3)], [[1, 2], [0, 1]], dtype="float32")
for kind in ("Add", "Div", "Max", "Min", "Mul", "Sub", "Update"):
    on_variables(f"Scatter{kind} ResourceScatter{kind}", [floats(3, 2)], [2, 0, 2], positives(3, 2))
on_variables("ResourceScatterAdd", [floats(3)], [3], floats(1), fails=True)
for kind in ("Add", "Max", "Min", "Sub", "Update"):
    names = f"ScatterNd{kind} ResourceScatterNd{kind}"
    on_variables(names, [floats(2, 2)], [[1, 0], [2, 0], [0, 1]], floats(3), bad_indices_policy="IGNORE")
SLICES = "StridedSliceAssign ResourceStridedSliceAssign"
on_variables(SLICES, [floats(2, 3)], [1, 1], [0, 0], [1, 2], floats(1, 2), begin_mask=2, end_mask=3)
on_variables(
    SLICES,
    [floats(2, 3)],
    [0, 0, -1],
    [0] * 3,
    [1] * 3,
    floats(1, 2),
    new_axis_mask=1,
    ellipsis_mask=2,
    shrink_axis_mask=4,
)

GRADIENT, ROWS = object(), object()


def optimizer(names: str, slots: int, *operands: object) -> None:
    """Each op in `names` on a variable with `slots` more. An op that is not sparse leaves out the operand ROWS."""
    for name in names.split():
        is_sparse = "Sparse" in name
        values = [floats(3)] + [positives(3) for _ in range(slots)]
        given = [floats(2 if is_sparse else 3) if operand is GRADIENT else operand for operand in operands]
        given = [[2, 0] if operand is ROWS else operand for operand in given if is_sparse or operand is not ROWS]
        on_variables(name, values, *given)


def forms(kind: str) -> str:
    return f"Apply{kind} ResourceApply{kind} SparseApply{kind} ResourceSparseApply{kind}"


optimizer("ApplyGradientDescent ResourceApplyGradientDescent", 0, 0.1, GRADIENT)
optimizer(forms("ProximalGradientDescent"), 0, 0.1, 0.2, 0.3, GRADIENT, ROWS)
optimizer(forms("Momentum"), 1, 0.1, GRADIENT, ROWS, 0.9)
optimizer("ResourceApplyKerasMomentum ResourceSparseApplyKerasMomentum", 1, 0.1, GRADIENT, ROWS, 0.9)
optimizer(forms("Adagrad"), 1, 0.1, GRADIENT, ROWS)
optimizer(forms("AdagradV2"), 1, 0.1, 0.01, GRADIENT, ROWS)
optimizer(forms("ProximalAdagrad"), 1, 0.1, 0.2, 0.3, GRADIENT, ROWS)
optimizer(forms("AdagradDA"), 2, GRADIENT, ROWS, 0.1, 0.2, 0.3, 4)
optimizer(forms("Adadelta"), 2, 0.1, 0.9, 0.01, GRADIENT, ROWS)
optimizer(forms("Ftrl"), 2, GRADIENT, ROWS, 0.1, 0.2, 0.3, -0.5)
optimizer(forms("FtrlV2"), 2, GRADIENT, ROWS, 0.1, 0.2, 0.3, 0.4, -0.7)
optimizer(forms("RMSProp"), 2, 0.1, 0.9, 0.8, 0.01, GRADIENT, ROWS)
optimizer(forms("CenteredRMSProp"), 3, 0.1, 0.5, 0.8, 9, GRADIENT, ROWS)
optimizer("ApplyAdam ResourceApplyAdam", 2, 0.8, 0.9, 0.1, 0.9, 0.99, 0.01, GRADIENT)
optimizer("ResourceApplyAdamWithAmsgrad", 3, 0.8, 0.9, 0.1, 0.9, 0.99, 0.01, GRADIENT)
optimizer("ApplyAdaMax ResourceApplyAdaMax", 2, 0.8, 0.1, 0.9, 0.99, 0.01, GRADIENT)
optimizer("ApplyAddSign ApplyPowerSign ResourceApplyAddSign ResourceApplyPowerSign", 1, 0.1, 1.5, 0.7, 0.9, GRADIENT)

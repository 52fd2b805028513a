"""TensorLists, TensorArrays, stacks and optionals."""

from typing import Any

from recording.cases import case
from recording.graph import Node, op
from recording.tensors import floats, int64

FLOATS: dict[str, Any] = {"element_dtype": "float32"}


def rows(count: int) -> Node:
    return op.TensorListFromTensor(floats(count, 2), [2])


def stacked(handle: Any) -> Node:
    return op.TensorListStack(handle, [2], **FLOATS)


held = rows(3)
case(op.TensorListLength(held), op.TensorListElementShape(held, shape_type="int32"))
case(op.TensorListStack(rows(2), -1, num_elements=2, **FLOATS))
case(op.TensorListGetItem(rows(3), 1, -1, **FLOATS))
case(op.TensorListGetItem(rows(2), 2, -1, **FLOATS), fails=True)
case(op.TensorListGather(rows(3), [2, 0, 2], -1, **FLOATS))
case(stacked(op.TensorListSetItem(op.TensorListReserve([2], 3, **FLOATS), 1, floats(2))))
case(stacked(op.TensorListSetItem(rows(1), 2, floats(2), resize_if_index_out_of_bounds=True)))
case(stacked(op.TensorListPushBack(op.EmptyTensorList([2], -1, **FLOATS), floats(2))))
case(stacked(op.TensorListPushBack(op.EmptyTensorList([2], 0, **FLOATS), floats(2))), fails=True)
popped = op.TensorListPopBack(rows(2), -1, **FLOATS)
case(stacked(popped), popped[1])
case(stacked(op.TensorListResize(rows(2), 3)), stacked(op.TensorListResize(rows(2), 1)))
case(stacked(op.TensorListScatter(floats(2, 2), [2, 0], [2])))
case(stacked(op.TensorListScatterV2(floats(2, 2), [2, 0], [2], 4)))
case(stacked(op.TensorListScatterIntoExistingList(rows(2), floats(2, 2), [2, 0])))
held = op.TensorListSplit(floats(3, 2), [-1, 2], [1, 2])
case(op.TensorListConcat(held, element_shape=[None, 2], **FLOATS))
case(op.TensorListConcatV2(held, [-1, 2], int64([]), **FLOATS))
case(stacked(op.TensorListConcatLists(rows(1), rows(2), **FLOATS)))
pair = op.TensorListPushBackBatch(op.Pack([rows(1), rows(2)]), floats(2, 2))
case(stacked(op.Unpack(pair, num=2)[1]))
case(stacked(op.AddN([rows(2), op.ZerosLike(rows(2)), rows(2)])))

DTYPE: dict[str, Any] = {"dtype": "float32"}


def tensor_arrays(version: str) -> None:
    def array_op(name: str, *operands: Any, **attrs: Any) -> Node:
        return op[f"TensorArray{name}{version}"](*operands, **attrs)

    alike = {"identical_element_shapes": True} if version == "V3" else {}
    array = array_op("", 1, dynamic_size=True, clear_after_read=False, element_shape=[2], **alike, **DTYPE)
    flow = array_op("Write", array, 0, floats(2), 0)
    flow = array_op("Scatter", array, [2, 1], floats(2, 2), flow)
    read = array_op("Read", array, 1, flow, **DTYPE)
    gathered = array_op("Gather", array, [1, 0], flow, element_shape=[2], **DTYPE)
    case(read, gathered, array_op("Size", array, flow))
    case(array_op("Close", array))

    array = array_op("", 2, **DTYPE)
    flow = array_op("Split", array, floats(3, 2), [1, 2], 0)
    case(array_op("Concat", array, flow, element_shape_except0=[2], **DTYPE))

    array = array_op("", 1, **DTYPE)
    flow = array_op("Write", array, 0, floats(2), 0)
    case(array_op("Read", array, 0, flow, **DTYPE), array_op("Read", array, 0, flow, **DTYPE), fails=True)

    # Writes to a gradient's array add up.
    array = array_op("", 1, **DTYPE)
    flow = array_op("Write", array, 0, floats(2), 0)
    gradient = array_op("Grad", array, flow, source="g")
    for _ in range(2):
        flow = array_op("Write", gradient, 0, floats(2), flow)
    case(array_op("Read", gradient, 0, flow, **DTYPE))


for version in ("", "V2", "V3"):
    tensor_arrays(version)
array = op.TensorArray(2, **DTYPE)
case(op.TensorArrayPack(array, op.TensorArrayUnpack(array, floats(2, 2), 0), element_shape=[2], **DTYPE))
array = op.TensorArrayV3(1, element_shape=[2], **DTYPE)
gradient = op.TensorArrayGradWithShape(array, op.TensorArrayWriteV3(array, 0, floats(2), array[1]), [3], source="g")
case(op.TensorArrayReadV3(gradient, 0, gradient[1], **DTYPE))

for version, stack in (("", op.Stack(elem_type="float32")), ("V2", op.StackV2(5, elem_type="float32"))):
    pushes = [op[f"StackPush{version}"](stack, floats(size)) for size in (1, 2)]
    pops = [op[f"StackPop{version}"](stack, elem_type="float32") for _ in pushes]
    case(*pushes, *pops, op[f"StackClose{version}"](stack))

SPEC: dict[str, Any] = {"output_types": ["float32", "string"], "output_shapes": [[2], []]}
optional = op.OptionalFromValue([floats(2), "a"])
case(op.OptionalHasValue(optional), op.OptionalGetValue(optional, **SPEC), op.OptionalHasValue(op.OptionalNone()))
case(op.OptionalGetValue(op.OptionalNone(), **SPEC), fails=True)

"""Runs a case on TensorFlow's own CPU kernels, with its graph optimizers off."""

import contextlib
import tempfile
from typing import Any

import numpy as np
import tensorflow as tf

from recording.cases import Case
from recording.graph import Body, Function, Node, Operand, Output, op, operand_dtype
from recording.tensors import Tensor, dtype_of, tensor


def _set_attr(message: Any, kind: str, value: Any, functions: list[Function]) -> None:
    element = kind.removeprefix("list(").removesuffix(")")
    field, convert = {
        "int": ("i", int),
        "float": ("f", float),
        "bool": ("b", bool),
        "string": ("s", tf.compat.as_bytes),
        "type": ("type", lambda name: tf.as_dtype(name).as_datatype_enum),
        "shape": ("shape", lambda dims: tf.TensorShape(dims).as_proto()),
        "tensor": ("tensor", lambda array: tf.make_tensor_proto(array, dtype_of(array))),
        "func": ("func", lambda function: tf.compat.v1.NameAttrList(name=f"f{functions.index(function)}")),
    }[element]
    if element == kind:
        message.CopyFrom(tf.compat.v1.AttrValue(**{field: convert(value)}))
    else:
        message.Clear()
        message.list.SetInParent()
        getattr(message.list, field).extend(convert(item) for item in value)


def _output_name(output: Output, body: Body) -> str:
    name = body.names[output.node]
    if not isinstance(body, Function):
        return f"{name}:{output.index}"
    return name if output.node in body.arguments else f"{name}:{output.node.outputs()[output.index][0]}"


def _add_nodes(messages: Any, body: Body, functions: list[Function]) -> None:
    def input_name(operand: Operand) -> str:
        if isinstance(operand, Output):
            return _output_name(operand, body)
        constant = messages.add(name=f"constant_{len(messages)}", op="Const")
        _set_attr(constant.attr["dtype"], "type", dtype_of(operand), functions)
        _set_attr(constant.attr["value"], "tensor", operand, functions)
        return str(constant.name) + (":output:0" if isinstance(body, Function) else "")

    for node in (node for node in body.nodes if node not in body.arguments):
        inputs = [input_name(operand) for operand in node.operands()]
        if node in body.waits_for:
            inputs.append("^" + body.names[body.waits_for[node]])
        message = messages.add(name=body.names[node], op=node.op, input=inputs)
        for attr in node.definition.attr:
            if attr.HasField("default_value"):
                message.attr[attr.name].CopyFrom(attr.default_value)
        for name, value in (node.inferred_attrs() | node.given_attrs).items():
            _set_attr(message.attr[name], node.attr_definitions[name].type, value, functions)


def _graph_def(body: Body) -> Any:
    graph, functions = tf.compat.v1.GraphDef(), body.functions()
    _add_nodes(graph.node, body, functions)
    for i, function in enumerate(functions):
        message = graph.library.function.add()
        message.signature.name = f"f{i}"
        message.signature.is_stateful = any(node.has_effect() for node in function.nodes)
        for argument in function.arguments:
            dtype = tf.as_dtype(argument.attr("dtype")).as_datatype_enum
            message.signature.input_arg.add(name=function.names[argument], type=dtype)
        for j, result in enumerate(function.results):
            dtype = tf.as_dtype(operand_dtype(result)).as_datatype_enum
            message.signature.output_arg.add(name=f"result_{j}", type=dtype)
            message.ret[f"result_{j}"] = _output_name(result, function)
        _add_nodes(message.node_def, function, functions)
    # TensorFlow still runs an op that it has retired, in a graph that claims to be older than that.
    retirements = [node.definition.deprecation.version for node in body.nodes]
    graph.versions.producer = min([version - 1 for version in retirements if version] + [tf.version.GRAPH_DEF_VERSION])
    return graph


def _config() -> Any:
    config = tf.compat.v1.ConfigProto(device_count={"GPU": 0}, operation_timeout_in_ms=60_000)
    config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    return config


def run(case: Case) -> list[Tensor]:
    """Raises TensorFlow's OpError if the case fails. Any files of the case go to a folder of its own."""
    body = case.body
    if case.xla:
        dtypes = [operand_dtype(result) for result in body.results]
        body = Body(list(op.StatefulPartitionedCall([], f=Function(lambda: case.body.results), Tout=dtypes)), [], [])
    graph_def = _graph_def(body)
    if case.xla:
        graph_def.node[-1].attr["_XlaMustCompile"].b = True
    feeds = {body.names[node] + ":0": node.feed for node in body.nodes if node.feed is not None}
    fetches = [_output_name(result, body) for result in body.results]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), tf.Graph().as_default():
        try:
            tf.import_graph_def(graph_def, name="")
        except ValueError as error:
            raise tf.errors.InvalidArgumentError(None, None, str(error)) from error
        with tf.compat.v1.Session(config=_config()) as session:
            values, _ = session.run([fetches, [body.names[node] for node in body.targets]], feeds)
    return [
        tensor(value.view(dtype[1:]) if dtype.startswith("q") else value, dtype)
        for value, dtype in zip(map(_as_array, values), map(operand_dtype, body.results), strict=True)
    ]


def _as_array(value: Any) -> Tensor:
    # NumPy's own type for bytes would drop trailing zeros.
    return np.array(value, dtype=object if isinstance(value, bytes) else None)


def computed(node: Node, xla: bool = False) -> list[Tensor]:
    """The node's outputs as TensorFlow computes them, for a recipe that needs them as its inputs."""
    return run(Case(Body(list(node), [], []), xla=xla))

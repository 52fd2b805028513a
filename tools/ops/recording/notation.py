"""Writes cases in the notation that testing/op_cases.h reads."""

import re
from typing import Any

import numpy as np

from recording.cases import Case
from recording.graph import Body, Function, Node, Operand, Output, is_default, is_list
from recording.tensors import Tensor, dtype_of

# Results are rounded well within the tolerance of their dtype, which keeps the files short.
_RESULT_DIGITS = {"float16": 4, "bfloat16": 3, "float32": 6, "complex64": 6, "float64": 11, "complex128": 11}


def _string(text: bytes, special: bytes) -> str:
    if re.fullmatch(rb"\w+", text):
        return text.decode()
    plain = set(range(32, 127)) - set(special + b"\\',(){}")
    # An octal escape may be short unless a digit follows.
    spelled = [
        chr(byte) if byte in plain else f"\\{byte:03o}" if text[i + 1 : i + 2].isdigit() else f"\\{byte:o}"
        for i, byte in enumerate(text)
    ]
    return f"'{''.join(spelled)}'"


def _real(value: Any, digits: int | None) -> str:
    # Rounding would turn the largest float64 into infinity.
    return f"{float(value):.{digits}g}" if digits and abs(float(value)) < 1e300 else str(value).removesuffix(".0")


def _shape(dims: Any) -> str:
    return "?" if dims is None else f"[{','.join('?' if dim is None else str(dim) for dim in dims)}]"


def _tensor(value: Tensor, is_result: bool = False) -> str:
    dtype = dtype_of(value)
    digits = _RESULT_DIGITS.get(dtype) if is_result else None
    if dtype == "string":
        items = [_string(text, b"") for text in value.flat]
    elif dtype.startswith("complex"):
        items = [f"{_real(number.real, digits)}:{_real(number.imag, digits)}" for number in value.flat]
    elif dtype in _RESULT_DIGITS:
        items = [_real(number, digits) for number in value.flat]
    else:
        items = [str(number).lower() for number in value.view(dtype.removeprefix("q")).flat]
    # The last element repeats.
    while len(items) > 1 and items[-1] == items[-2]:
        items.pop()
    return f"{dtype}{_shape(value.shape)}{{{','.join(items)}}}"


def _attr(kind: str, value: Any, functions: list[Function]) -> str:
    if kind.startswith("list("):
        return f"[{','.join(_attr(kind[5:-1], item, functions) for item in value)}]"
    match kind:
        case "string":
            return _string(value.encode() if isinstance(value, str) else value, b" =[]")
        case "float":
            return _real(np.float32(value), None)
        case "shape":
            return _shape(value)
        case "tensor":
            return _tensor(value)
        case "func":
            return f"f{functions.index(value)}"
    return str(value).lower()


def _operand(operand: Operand, body: Body) -> str:
    if not isinstance(operand, Output):
        return _tensor(operand)
    return body.names[operand.node] + (f":{operand.index}" if operand.index else "")


def _node(node: Node, body: Body, functions: list[Function]) -> str:
    if node in body.arguments:
        return f"Arg {node.attr('dtype')}"
    operands = [_operand(operand, body) for operand in node.operands()]
    if node in body.waits_for:
        operands.append("^" + body.names[body.waits_for[node]])
    # The reader infers attributes from the operands, but cannot tell where lists of unequal lengths end.
    formals = node.definition.input_arg
    lengths = {len(group) for formal, group in zip(formals, node.groups, strict=True) if is_list(formal)}
    attrs = (node.inferred_attrs() if len(lengths) > 1 else {}) | {
        name: value for name, value in node.given_attrs.items() if not is_default(node.attr_definitions[name], value)
    }
    spelled = [f" {name}={_attr(node.attr_definitions[name].type, value, functions)}" for name, value in attrs.items()]
    return node.op + (f"({', '.join(operands)})" if operands else "") + "".join(spelled)


def _body(body: Body, functions: list[Function]) -> list[str]:
    ends = [_operand(result, body) for result in body.results] + ["^" + body.names[node] for node in body.targets]
    return [f"{body.names[node]} = {_node(node, body, functions)}" for node in body.nodes] + [
        f"return {', '.join(ends)}"
    ]


def graph_text(case: Case) -> str:
    functions, lines = case.body.functions(), []
    for i, function in enumerate(functions):
        lines += [f"function f{i}", *("  " + line for line in _body(function, functions))]
    lines += _body(case.body, functions)
    lines += [f"feed {case.body.names[node]} {_tensor(node.feed)}" for node in case.body.nodes if node.feed is not None]
    return "".join(line + "\n" for line in lines)


def outcome_text(case: Case, outcome: list[Tensor] | str) -> str:
    """`outcome` is the results, or the name of a status code."""
    if isinstance(outcome, str):
        return f"fails {outcome}\n"
    if case.shapes_only:
        return "".join(f"want {dtype_of(result)}{_shape(result.shape)}\n" for result in outcome)
    wanted = "".join(f"want {_tensor(result, is_result=True)}\n" for result in outcome)
    return wanted + (f"within {case.within}\n" if case.within else "")

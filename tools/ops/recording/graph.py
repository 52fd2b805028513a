"""Graphs as recipes build them: `op.AddV2(x, 1)` is a node, whose operands follow TensorFlow's signature."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry

from recording.tensors import Tensor, dtype_of, tensor

_creation_order = itertools.count()


def definition_of(name: str) -> Any:
    definition = op_def_registry.get(name)
    if definition is None:
        raise ValueError(f"This TensorFlow has no op {name}. Install the library that adds it.")
    return definition


def is_list(argument: Any) -> bool:
    return bool(argument.number_attr or argument.type_list_attr)


def _attr_value(kind: str, value: Any) -> Any:
    """An AttrValue message as recipes give it. Shapes, tensors and functions, which are never compared, give None."""
    fields = {"int": "i", "float": "f", "bool": "b", "string": "s", "type": "type"}
    element = kind.removeprefix("list(").removesuffix(")")
    if element not in fields:
        return None
    items = list(getattr(value.list, fields[element])) if element != kind else [getattr(value, fields[element])]
    if element == "string":
        items = [item.decode() for item in items]
    if element == "type":
        items = [tf.as_dtype(item).name for item in items]
    return items if element != kind else items[0]


def default_of(attr: Any) -> Any:
    return _attr_value(attr.type, attr.default_value) if attr.HasField("default_value") else None


def is_default(attr: Any, value: Any) -> bool:
    return default_of(attr) is not None and bool(value == default_of(attr))


def allowed_values(attr: Any) -> list[Any]:
    if attr.type == "bool":
        return [False, True]
    return _attr_value(f"list({attr.type})", attr.allowed_values) or []


@dataclass(frozen=True)
class Output:
    node: "Node"
    index: int


Operand = Output | Tensor


def operand_dtype(operand: Operand) -> str:
    return operand.node.outputs()[operand.index][1] if isinstance(operand, Output) else dtype_of(operand)


class Node:
    """As an operand, a node stands for its first output. `node[1]` is the second, and `*node` all of them."""

    def __init__(self, name: str, /, *arguments: Any, **attrs: Any) -> None:
        self.op, self.given_attrs, self.definition = name, attrs, definition_of(name)
        self.attr_definitions = {attr.name: attr for attr in self.definition.attr}
        self.order = next(_creation_order)
        self.feed: Tensor | None = None
        if unknown := attrs.keys() - self.attr_definitions.keys():
            raise ValueError(f"{name} has no attribute {unknown.pop()}")
        if len(arguments) != len(self.definition.input_arg):
            raise ValueError(f"{name} takes {[argument.name for argument in self.definition.input_arg]}")
        self.groups = self._convert(arguments)

    def _convert(self, arguments: tuple[Any, ...]) -> list[list[Operand]]:
        """Gives each number or list of Python the dtype that the signature and the other operands imply."""
        formals = self.definition.input_arg
        groups = [
            [item[0] if isinstance(item, Node) else item for item in (given if is_list(formal) else [given])]
            for formal, given in zip(formals, arguments, strict=True)
        ]
        dtypes = dict(self.given_attrs)
        for formal, group in zip(formals, groups, strict=True):
            for item in group:
                if formal.type_attr and isinstance(item, Output | np.ndarray):
                    dtypes.setdefault(formal.type_attr, operand_dtype(item))
        for formal, group in zip(formals, groups, strict=True):
            for i, item in enumerate(group):
                if isinstance(item, Output | np.ndarray):
                    continue
                dtype = tf.as_dtype(formal.type).name if formal.type else self._natural_dtype(formal, item)
                group[i] = tensor(item, dtypes.setdefault(formal.type_attr, dtype) if formal.type_attr else dtype)
        return groups

    def _natural_dtype(self, formal: Any, value: Any) -> str:
        dtype = {"b": "bool", "i": "int32", "f": "float32", "c": "complex64"}.get(np.array(value).dtype.kind, "string")
        allowed = allowed_values(self.attr_definitions[formal.type_attr]) if formal.type_attr else []
        return dtype if dtype in allowed or not allowed else str(allowed[0])

    def operands(self) -> list[Operand]:
        return [operand for group in self.groups for operand in group]

    def inferred_attrs(self) -> dict[str, Any]:
        attrs: dict[str, Any] = {}
        for formal, group in zip(self.definition.input_arg, self.groups, strict=True):
            if formal.number_attr:
                attrs[formal.number_attr] = len(group)
            if formal.type_list_attr:
                attrs[formal.type_list_attr] = [operand_dtype(operand) for operand in group]
            if formal.type_attr and group:
                attrs[formal.type_attr] = operand_dtype(group[0])
        return attrs

    def attr(self, name: str) -> Any:
        if name in self.given_attrs:
            return self.given_attrs[name]
        inferred, definition = self.inferred_attrs(), self.attr_definitions[name]
        if name not in inferred and not definition.HasField("default_value"):
            raise ValueError(f"{self.op} needs the attribute {name}")
        return inferred[name] if name in inferred else default_of(definition)

    def outputs(self) -> list[tuple[str, str]]:
        """Each output's name within a function, such as `values:0`, and its dtype."""
        outputs = []
        for formal in self.definition.output_arg:
            if formal.type_list_attr:
                dtypes = self.attr(formal.type_list_attr)
            else:
                dtype = self.attr(formal.type_attr) if formal.type_attr else tf.as_dtype(formal.type).name
                dtypes = [dtype] * (self.attr(formal.number_attr) if formal.number_attr else 1)
            outputs += [(f"{formal.name}:{i}", dtype) for i, dtype in enumerate(dtypes)]
        return outputs

    def has_effect(self) -> bool:
        # The control flow ops only hand references on, and may not wait for a node of another frame.
        takes_reference = any(formal.is_ref for formal in self.definition.input_arg) and not self.op.startswith("Ref")
        reads_state = self.op.startswith(("MatchingFiles", "ReadFile", "TensorArray"))
        return bool(self.definition.is_stateful) or takes_reference or reads_state

    def __getitem__(self, index: int) -> Output:
        return Output(self, index)

    def __iter__(self) -> Iterator[Output]:
        return (self[i] for i in range(len(self.outputs())))


class Ops:
    """Spells `Node("AddV2", x, y)` as `op.AddV2(x, y)` or `op["AddV2"](x, y)`."""

    def __getitem__(self, name: str) -> Callable[..., Node]:
        return partial(Node, name)

    def __getattr__(self, name: str) -> Callable[..., Node]:
        return self[name]


op = Ops()


def ancestors(nodes: Iterable[Node]) -> list[Node]:
    """These nodes and all that they take operands from, in the order in which they were made."""
    found, pending = set(), list(nodes)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += [operand.node for operand in node.operands() if isinstance(operand, Output)]
    return sorted(found, key=lambda node: node.order)


class Body:
    """The nodes that some results need. Those with effects run in the order in which the recipe made them."""

    def __init__(self, results: list[Output], targets: list[Node], arguments: list[Node]) -> None:
        self.results, self.targets, self.arguments = results, targets, arguments
        self.nodes = ancestors([result.node for result in results] + targets + arguments)
        self.names = {node: chr(ord("a") + i % 26) + str(i // 26 or "") for i, node in enumerate(self.nodes)}
        effects = [node for node in self.nodes if node.has_effect()]
        self.waits_for = {
            later: earlier for earlier, later in itertools.pairwise(effects) if earlier not in ancestors([later])
        }

    def functions(self) -> list["Function"]:
        """Those that the body calls, each after its own callees."""
        found: list[Function] = []
        for value in (value for node in self.nodes for value in node.given_attrs.values()):
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Function):
                    found += [*item.functions(), item]
        return list(dict.fromkeys(found))


class Function(Body):
    """The value of an attribute, such as `Function(lambda x: op.Neg(x), "float32")`."""

    def __init__(self, compute: Callable[..., Any], *dtypes: str) -> None:
        arguments = [op.Placeholder(dtype=dtype) for dtype in dtypes]
        results = compute(*arguments)
        results = results if isinstance(results, list) else [results]
        super().__init__([result[0] if isinstance(result, Node) else result for result in results], [], arguments)

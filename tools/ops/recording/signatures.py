"""Writes TensorFlow's signatures of ops, one a line, for compare_signatures.py."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from recording.graph import allowed_values, default_of, definition_of

_without_cases: set[str] = set()


def _arguments(formals: Any) -> str:
    """Spells arguments as OpRegistry::Define takes them."""
    spelled = []
    for formal in formals:
        dtype = tf.as_dtype(formal.type).name if formal.type else formal.type_attr or f"list {formal.type_list_attr}"
        count = f"{formal.number_attr} * " if formal.number_attr else ""
        spelled.append(f"{formal.name}: {'ref ' if formal.is_ref else ''}{count}{dtype}")
    return ", ".join(spelled)


def _attr(attr: Any) -> list[Any]:
    """The attribute's type, then its default in a list of one or none, then the strings that it allows."""
    default = default_of(attr)
    if attr.type == "float" and default is not None:
        default = str(np.float32(default))
    entry = [attr.type, [default] if attr.HasField("default_value") else []]
    entry.append(allowed_values(attr) if attr.type == "string" else [])
    while not entry[-1]:
        entry.pop()
    return entry


def _signature(name: str) -> list[Any]:
    definition = definition_of(name)
    attrs = {attr.name: _attr(attr) for attr in definition.attr}
    return [_arguments(definition.input_arg), _arguments(definition.output_arg), attrs, int(definition.is_stateful)]


def signature_only(names: str) -> None:
    """For ops of which no case can have a node. A GoogleTest must run them, and a comment should say why."""
    _without_cases.update(names.split())


def write_signatures(path: Path, ops: set[str], keeps_others: bool) -> None:
    signatures = json.loads(path.read_text()) if keeps_others and path.exists() else {}
    signatures |= {name: _signature(name) for name in ops | _without_cases}
    lines = [f'"{name}":{json.dumps(signatures[name], separators=(",", ":"))}' for name in sorted(signatures)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")

"""Sets the output of list_ops, on standard input, against the signatures that record.py wrote to the named file."""

import json
import math
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
QUANTIZED_ONLY = {"NCHW_VECT_C"}
# TensorFlow has no stateful form of For, but the writes in its body must not depend on what is pruned.
MORE_STATEFUL = {"For"}
# These came after the version of TensorFlow that the file describes.
NEWER = {"DecodeWebP"}


def spelled(argument: Json) -> str:
    dtype = argument["type"] or argument["type_attr"] or f"list {argument['type_list_attr']}"
    count = f"{argument['number_attr']} * " if argument["number_attr"] else ""
    return f"{argument['name']}: {'ref ' if argument['is_ref'] else ''}{count}{dtype}"


def is_same_default(kind: str, ours: Any, theirs: Any) -> bool:
    if kind == "float":
        return math.isclose(float(ours), float(theirs), rel_tol=1e-6)
    if kind == "list(float)":
        return len(ours) == len(theirs) and all(map(is_same_default, ["float"] * len(ours), ours, theirs))
    # The file has no value for a shape, a tensor or a function.
    return theirs is None or bool(ours == theirs)


def attr_difference(ours: Json, kind: str, default: list[Any] | None = None, allowed: list[str] | None = None) -> str:
    if ours["type"] != kind:
        return f"should be of type {kind}"
    if not default:
        if "default" in ours:
            return "should have no default"
    elif "default" not in ours or not is_same_default(kind, ours["default"], default[0]):
        return f"defaults to {ours.get('default')!r}, and not to {default[0]!r}"
    if "allowed" in ours and not set(allowed or []) - QUANTIZED_ONLY <= set(ours["allowed"]):
        return f"should allow {allowed}"
    return ""


def differences(name: str, ours: Json, theirs: list[Any]) -> Iterator[str]:
    inputs, outputs, attrs, is_stateful = theirs
    for side, want in (("inputs", inputs), ("outputs", outputs)):
        if (got := ", ".join(map(spelled, ours[side]))) != want:
            yield f"its {side} are ({got}), and not ({want})"
    if ours["stateful"] != (bool(is_stateful) or name in MORE_STATEFUL):
        yield f"stateful should be {not ours['stateful']}"
    for attr in sorted(ours["attrs"].keys() ^ attrs.keys()):
        yield f"attribute {attr} is {'missing' if attr in attrs else 'unknown'}"
    for attr in sorted(ours["attrs"].keys() & attrs.keys()):
        if difference := attr_difference(ours["attrs"][attr], *attrs[attr]):
            yield f"{attr} {difference}"


def main() -> int:
    with open(sys.argv[1]) as file:
        signatures = json.load(file)
    # The file lacks some of the ops that other libraries add to TensorFlow.
    ops = {
        name: op
        for name, op in json.load(sys.stdin).items()
        if name in signatures or not (op["is_addon"] or name in NEWER)
    }
    passed = 0
    for name, op in ops.items():
        unrecorded = [
            "it has no recorded signature; give it a recipe and run tools/ops/record.py, "
            "or begin its name with _ if TensorFlow does not define it"
        ]
        faults = list(differences(name, op, signatures[name])) if name in signatures else unrecorded
        passed += not faults
        for fault in faults:
            print(f"{name}: {fault}")
    print(f"{passed} of {len(ops)} pass")
    return int(passed != len(ops))


if __name__ == "__main__":
    sys.exit(main())

"""Sets the output of list_ops, on standard input, against TensorFlow's signatures in the file that is named."""

import json
import lzma
import math
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
SPELLINGS = {"DT_FLOAT": "float32", "DT_DOUBLE": "float64", "DT_HALF": "float16"}
QUANTIZED_ONLY = {"NCHW_VECT_C"}
# TensorFlow has no stateful form of For, but the writes in its body must not depend on what is pruned.
MORE_STATEFUL = {"For"}
# These came after the version of TensorFlow that the file describes.
NEWER = {"DecodeWebP"}


def dtype_name(name: str) -> str:
    return SPELLINGS.get(name, name.removeprefix("DT_").lower())


def arguments(args: list[Json]) -> list[Json]:
    return [{key: dtype_name(value) if key == "type" else value for key, value in arg.items() if value} for arg in args]


def is_same_default(kind: str, ours: Any, theirs: Any) -> bool:
    if kind == "type":
        return bool(ours == dtype_name(theirs))
    if kind == "float":
        return math.isclose(float(ours), float(theirs), rel_tol=1e-6)
    return kind in ("shape", "tensor") or bool(ours == theirs)


def differences(ours: Json, theirs: Json) -> Iterator[str]:
    for side in ("inputs", "outputs"):
        if arguments(ours[side]) != arguments(theirs[side]):
            yield f"its {side} are {arguments(ours[side])}, and not {arguments(theirs[side])}"
    if ours["stateful"] != theirs["stateful"]:
        yield f"stateful should be {theirs['stateful']}"
    expected = {attr["name"]: attr for attr in theirs["attrs"]}
    for name in sorted(ours["attrs"].keys() ^ expected.keys()):
        yield f"attribute {name} is {'missing' if name in expected else 'unknown'}"
    for name in sorted(ours["attrs"].keys() & expected.keys()):
        attr, want = ours["attrs"][name], expected[name]
        if attr["type"] != want["type"]:
            yield f"{name} should be of type {want['type']}"
        elif ("default" in attr) != ("default" in want) or (
            "default" in attr and not is_same_default(attr["type"], attr["default"], want["default"])
        ):
            yield f"{name} defaults to {attr.get('default')!r}, and not to {want.get('default')!r}"
        elif "allowed" in attr and not set(want.get("allowed", [])) - QUANTIZED_ONLY <= set(attr["allowed"]):
            yield f"{name} should allow {want['allowed']}"


def main() -> int:
    with lzma.open(sys.argv[1]) as file:
        signatures = json.load(file)
    for name in MORE_STATEFUL:
        signatures[name]["stateful"] = True
    # The file lacks the ops that other libraries add to TensorFlow.
    ops = {
        name: op
        for name, op in json.load(sys.stdin).items()
        if name in signatures or not (op["is_addon"] or name in NEWER)
    }
    passed = 0
    for name, op in ops.items():
        faults = list(differences(op, signatures[name])) if name in signatures else ["TensorFlow has no such op"]
        passed += not faults
        for fault in faults:
            print(f"{name}: {fault}")
    print(f"{passed} of {len(ops)} pass")
    return int(passed != len(ops))


if __name__ == "__main__":
    sys.exit(main())

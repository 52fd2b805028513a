"""Lookup tables."""

from typing import Any

from recording.cases import case
from recording.graph import Node, op
from recording.tensors import floats, int64

TO_IDS: dict[str, Any] = {"key_dtype": "string", "value_dtype": "int64"}
WORDS, MISSING = ["b", "z", "a"], int64(-1)

for version in ("", "V2"):
    find, size = op[f"LookupTableFind{version}"], op[f"LookupTableSize{version}"]
    table = op[f"HashTable{version}"](**TO_IDS)
    case(op[f"InitializeTable{version}"](table, ["a", "b"], int64([5, 6])), find(table, WORDS, MISSING), size(table))
    table = op[f"HashTable{version}"](**TO_IDS)
    case(op[f"InitializeTable{version}"](table, ["a", "a"], int64([5, 6])), fails=True)

    from_file = op[f"InitializeTableFromTextFile{version}"]
    written, table = op.WriteFile("words", "a\nb\nz\n"), op[f"HashTable{version}"](**TO_IDS)
    loaded = from_file(table, "words", key_index=-2, value_index=-1, vocab_size=2, offset=10)
    case(written, loaded, find(table, WORDS, MISSING))
    written, table = op.WriteFile("words", "7;a\n9;b\n"), op[f"HashTable{version}"](**TO_IDS)
    case(written, from_file(table, "words", key_index=1, value_index=0, delimiter=";"), find(table, WORDS, MISSING))

table = op.AnonymousHashTable(**TO_IDS)
pairs = op.TensorSliceDataset([["a", "b"], int64([5, 6])], output_shapes=[[], []])
case(op.InitializeTableFromDataset(table, pairs), op.LookupTableFindV2(table, WORDS, MISSING))


def mutate(table: Node, *shape: int) -> None:
    """Imports, inserts, removes and exports. One entry is left to export, since the order of more is open."""
    version = "V2" if table.outputs()[0][1] == "resource" else ""
    is_dense, steps = "Dense" in table.op, []
    if not is_dense:
        steps.append(op[f"LookupTableImport{version}"](table, int64([3]), floats(1, *shape)))
    steps.append(
        op[f"LookupTableInsert{version}"](table, int64([3, 4] if version else [3]), floats(1 + bool(version), *shape))
    )
    steps.append(op[f"LookupTableFind{version}"](table, int64([4, 9, 3]), floats(*shape)))
    if version:
        steps.append(op.LookupTableRemoveV2(table, int64([3, 8])))
    steps.append(op[f"LookupTableSize{version}"](table))
    case(*steps, op[f"LookupTableExport{version}"](table, Tkeys="int64", Tvalues="float32"))


for form in ("Mutable{}", "Mutable{}V2", "AnonymousMutable{}"):
    mutate(op[form.format("HashTable")](key_dtype="int64", value_dtype="float32"))
    mutate(op[form.format("HashTableOfTensors")](key_dtype="int64", value_dtype="float32", value_shape=[2]), 2)
for name in ("MutableDenseHashTableV2", "AnonymousMutableDenseHashTable"):
    attrs = {"value_dtype": "float32", "value_shape": [2], "initial_num_buckets": 4, "max_load_factor": 0.6}
    mutate(op[name](int64(-1), int64(-2), **attrs), 2)
# Its kernel asks for an input that only the later versions have, so TensorFlow can make no such table.
case(op.LookupTableSize(op.MutableDenseHashTable(int64(-1), **attrs)), fails=True)

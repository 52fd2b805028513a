"""Files, checkpoints, queues, readers and summaries. A case writes the files that it reads."""

import gzip
import tempfile
from pathlib import Path
from typing import Any

import tensorflow as tf
from recording.cases import case, each
from recording.graph import Node, op
from recording.signatures import signature_only
from recording.tensors import floats, int64, ints, tensor

case(op.WriteFile("d/b", "x"), op.WriteFile("d/a", b"\0y"), op.ReadFile("d/a"), op.MatchingFiles("d/*"))
for pattern in ("*", "*/a", "./?"):
    written = op.WriteFile("d/a", ""), op.WriteFile("f", "")
    names = op.MatchingFilesDataset(pattern)
    spec = {"output_types": ["string"], "output_shapes": [[None]]}
    case(*written, op.DatasetToSingleElement(op.BatchDataset(names, 9, **spec), **spec), op.MatchingFiles(pattern))
each("ReadFile", "absent", fails=True)
each("ShardedFilename", "a", 2, 30)
each("ShardedFilespec", "a", 30)
saved = op.SaveV2("model", ["w", "n"], ["", ""], [floats(3, 2), ["a"]])
case(saved, op.RestoreV2("model", ["n", "w"], ["", "3 2 1,2:-"], dtypes=["string", "float32"]))
shards = [op.SaveV2(f"parts/{name}", [name], [""], [ints(2)]) for name in "ab"]
merged = op.MergeV2Checkpoints(["parts/a", "parts/b"], "model")
case(*shards, merged, op.RestoreV2("model", ["b", "a"], ["", ""], dtypes=["int32", "int32"]))


def queues(version: str) -> None:
    def queue_op(name: str, *operands: Any, **attrs: Any) -> Node:
        return op[name + version](*operands, **attrs)

    types: dict[str, Any] = {"component_types": ["int64", "string"]}
    for kind, attrs in (
        ("FIFO", types),
        ("Priority", {"component_types": ["string"]}),
        ("RandomShuffle", {"seed": 1, "seed2": 2, "min_after_dequeue": 1, **types}),
    ):
        queue = queue_op(f"{kind}Queue", shapes=[[]] * len(attrs["component_types"]), capacity=9, **attrs)
        case(
            queue_op("QueueEnqueue", queue, [int64(5), "a"]),
            queue_op("QueueEnqueueMany", queue, [int64([2, 9, 1]), ["b", "c", "d"]]),
            queue_op("QueueSize", queue),
            queue_op("QueueDequeue", queue, **types),
            queue_op("QueueDequeueMany", queue, 2, **types),
            queue_op("QueueClose", queue),
            queue_op("QueueIsClosed", queue),
            queue_op("QueueDequeueUpTo", queue, 1 if kind == "Priority" else 3, **types),
        )
    types = {"component_types": ["int32"]}
    queue = queue_op("PaddingFIFOQueue", shapes=[[None]], capacity=2, **types)
    case(*(queue_op("QueueEnqueue", queue, [ints(n)]) for n in (1, 2)), queue_op("QueueDequeueMany", queue, 2, **types))
    queue = queue_op("FIFOQueue", **types)
    case(queue_op("QueueClose", queue), queue_op("QueueDequeue", queue, **types), fails=True)


queues("")
queues("V2")


def records(*items: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        with tf.io.TFRecordWriter(f"{folder}/records") as writer:
            for item in items:
                writer.write(item)
        return Path(folder, "records").read_bytes()


def zipped(contents: bytes) -> bytes:
    return gzip.compress(contents, mtime=0)


def read(reader: Node, contents: bytes) -> None:
    version = "V2" if reader.op.endswith("V2") else ""
    written, queue = op.WriteFile("f", contents), op[f"FIFOQueue{version}"](component_types=["string"])
    steps = [written, op[f"QueueEnqueueMany{version}"](queue, [["f", "f"]]), op[f"QueueClose{version}"](queue)]
    steps += [op[f"ReaderRead{version}"](reader, queue), op[f"ReaderReadUpTo{version}"](reader, queue, 2)]
    counts = ("NumWorkUnitsCompleted", "Reset", "NumRecordsProduced") if "Line" in reader.op else ()
    case(*steps, *(op[f"Reader{name}{version}"](reader) for name in counts))


RECORDS = records(b"a", b"bc")
for version in ("", "V2"):
    read(op[f"IdentityReader{version}"](), b"")
    read(op[f"WholeFileReader{version}"](), b"all")
    read(op[f"TextLineReader{version}"](skip_header_lines=1), b"head\na\r\nb")
    read(op[f"TFRecordReader{version}"](compression_type="GZIP"), zipped(RECORDS))
read(op.FixedLengthRecordReaderV2(header_bytes=1, record_bytes=2, footer_bytes=1, hop_bytes=1), b"<abcd>")
read(op.FixedLengthRecordReaderV2(record_bytes=2, encoding="GZIP"), zipped(b"abcd"))
# Its kernel asks for an attribute that only the later version has.
signature_only("FixedLengthRecordReader")


def read_dataset(name: str, contents: bytes, *operands: Any, dtypes: tuple[str, ...] = ("string",)) -> None:
    written = op.WriteFile("f", contents)
    spec: dict[str, Any] = {"output_shapes": [[]] * len(dtypes)}
    source = op[name](["f"], *operands, **(spec if "CSV" in name else {}))
    spec = {"output_types": list(dtypes), "output_shapes": [[None]] * len(dtypes)}
    case(written, op.DatasetToSingleElement(op.BatchDataset(source, 9, **spec), **spec))


read_dataset("TextLineDataset", b"a\r\n\nb", "", 0)
read_dataset("TFRecordDataset", zipped(RECORDS), "GZIP", 0)
read_dataset("TFRecordDatasetV2", RECORDS, "", 0, [17])
read_dataset("FixedLengthRecordDataset", b"<abcd>", 1, 2, 1, 0)
read_dataset("FixedLengthRecordDatasetV2", zipped(b"abcd"), 0, 2, 0, 0, "GZIP")
read_dataset("ExperimentalMatchingFilesDataset", b"")
CSV, COLUMNS = b'n,x,s\n1,2,"a,b"\nNA,3,c\n', ("int32", "string")
for name in ("CSVDataset", "ExperimentalCSVDataset"):
    read_dataset(name, CSV, "", 99, True, ",", True, "NA", [0, 2], [[7], [""]], dtypes=COLUMNS)
read_dataset("CSVDatasetV2", CSV, "", 99, True, ",", True, "NA", int64([]), [[7], [""]], [1], dtypes=COLUMNS)

# Runnel keeps no log for TensorBoard, so only the shapes of summaries are compared, and its writers need only succeed.
IMAGE, SOUND = floats(1, 1, 1, 1), floats(1, 2, low=-1, high=1)
summary = op.ScalarSummary("t", 1.5)
case(op.MergeSummary([summary, op.HistogramSummary("h", floats(2))]), shapes_only=True)
each("ImageSummary", "t", IMAGE, max_images=1, bad_color=tensor([1, 2, 3, 4], "uint8"), shapes_only=True)
each("AudioSummary", "t", SOUND, sample_rate=8000, max_outputs=1, shapes_only=True)
each("AudioSummaryV2", "t", SOUND, 8000, max_outputs=1, shapes_only=True)
each("TensorSummary", floats(2), description="d", labels=["l"], display_name="n", shapes_only=True)
each("TensorSummaryV2", "t", floats(2), "", shapes_only=True)
writer = op.SummaryWriter(shared_name="w")
case(
    op.CreateSummaryFileWriter(writer, "log", 1, 1, ".v2"),
    op.WriteScalarSummary(writer, 1, "t", 1.5),
    op.WriteHistogramSummary(writer, 1, "t", floats(2)),
    op.WriteImageSummary(writer, 1, "t", IMAGE, [1, 2, 3, 4], max_images=1),
    op.WriteAudioSummary(writer, 1, "t", SOUND, 8000, max_outputs=1),
    op.WriteSummary(writer, 1, floats(2), "t", ""),
    op.WriteRawProtoSummary(writer, 1, ""),
    op.WriteGraphSummary(writer, 1, ""),
    op.ImportEvent(writer, ""),
    op.FlushSummaryWriter(writer),
    op.CloseSummaryWriter(writer),
)
case(op.CreateSummaryDbWriter(writer, "log.db", "experiment", "run", "user"), op.CloseSummaryWriter(writer))

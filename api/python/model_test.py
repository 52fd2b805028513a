"""Tests the installed package. `check` runs it."""

import gc
import json
import os
import pickle
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
import runnel

SMOOTHER = Path(__file__).resolve().parents[2] / "examples/smoother"

ECHO = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_%s } } }
node { name: "y" op: "Identity" input: "x" attr { key: "T" value { type: DT_%s } } }
"""

# Ends only if x is zero.
SPIN = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "y" op: "While" input: "x" attr { key: "T" value { list { type: DT_INT32 } } }
       attr { key: "cond" value { func { name: "same" } } } attr { key: "body" value { func { name: "same" } } } }
library { function {
  signature { name: "same" input_arg { name: "a" type: DT_INT32 } output_arg { name: "b" type: DT_INT32 } }
  ret { key: "b" value: "a" } } }
"""


def load_text(text):
    with tempfile.NamedTemporaryFile("w", suffix=".pbtxt") as file:
        file.write(text)
        file.flush()
        return runnel.load(file.name)


def echo(dtype, value):
    return load_text(ECHO % (dtype, dtype))(x=value)["y"]


class ModelTest(unittest.TestCase):
    def test_describes_and_runs_a_signature(self):
        signature = runnel.load(SMOOTHER, tags="serve", threads=1, onednn=False).signatures["serving_default"]
        self.assertEqual(signature.inputs["series"].shape, (None,))
        self.assertEqual(signature.inputs["series"].dtype, np.float32)
        signature.prepare(series=[0, 0, 0])
        self.assertEqual(signature(series=[8, 0, 4])["averages"].tolist(), [4, 2, 3])

    def test_each_dtype_survives_in_any_layout(self):
        for name, code in {
            "HALF": "f2",
            "DOUBLE": "f8",
            "INT8": "i1",
            "UINT64": "u8",
            "COMPLEX64": "c8",
            "BOOL": "?",
        }.items():
            array = np.arange(12).reshape(3, 4).astype(code)
            for given in (array, array.T, array[::-1, ::2], array[:0], array[1, 1], array.astype(">" + code)):
                np.testing.assert_array_equal(echo(name, given), given.astype(code), strict=True)

    def test_text_comes_back_as_bytes(self):
        self.assertEqual(echo("STRING", [["é" * 30, b"\0\xff\0"]]).tolist(), [[("é" * 30).encode(), b"\0\xff\0"]])
        self.assertEqual(echo("STRING", "").item(), b"")

    def test_bfloat16_rounds_to_even(self):
        np.testing.assert_array_equal(echo("BFLOAT16", [1.00390625, 1.01171875, np.nan]), [1, 1.015625, np.nan])
        self.assertEqual(echo("BFLOAT16", -2).shape, ())

    def test_refuses_to_change_a_value(self):
        misfits = {
            "INT32": [0.5, [2**31]],
            "UINT64": [-1],
            "FLOAT": [1e39, 2**24 + 1, "1", [[1], []], None],
            "DOUBLE": [2**53 + 1],
            "STRING": [[1]],
        }
        for dtype, value in [(dtype, value) for dtype, values in misfits.items() for value in values]:
            with self.subTest(value), self.assertRaisesRegex(runnel.Error, "INVALID_ARGUMENT: input 'x'"):
                echo(dtype, value)

    def test_errors_have_codes_and_remedies(self):
        with self.assertRaises(runnel.Error) as caught:
            runnel.load("absent")
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, "NOT_FOUND")
        for inputs in ({}, {"x": [1]}, {"series": [[1]]}):
            with self.assertRaisesRegex(runnel.Error, r"the model takes .*float32\[\?\]"):
                runnel.load(SMOOTHER)(**inputs)
        with self.assertRaisesRegex(TypeError, "no setting 'thread'"):
            runnel.load(SMOOTHER, thread=1)

    def test_an_output_is_not_copied_and_outlives_its_model(self):
        output = runnel.load(SMOOTHER)(series=np.ones(1000, np.float32))["averages"]
        gc.collect()
        self.assertFalse(output.flags.owndata)
        self.assertEqual((output[0], output[-1]), (0.5, 1))

    def test_other_threads_go_on_during_a_run(self):
        signature = load_text(SPIN).default_signature
        started, ticks = threading.Event(), []

        def tick():
            started.wait()
            ticks.extend(threading.Event().wait(0.001) for _ in range(20))

        ticker = threading.Thread(target=tick)
        ticker.start()
        started.set()
        with self.assertRaisesRegex(runnel.Error, "DEADLINE_EXCEEDED"):
            signature.run({"x": 1}, timeout=1)
        self.assertEqual(len(ticks), 20)
        ticker.join()

    def test_a_trace_is_written_even_if_its_block_raises(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name) / "trace.json"
        with self.assertRaisesRegex(runnel.Error, "already being recorded"), runnel.trace(path):
            runnel.load(SMOOTHER, jit="always")(series=[8, 0, 4])
            runnel.trace(path).__enter__()
        categories = {event.get("cat") for event in json.loads(path.read_text())["traceEvents"]}
        self.assertLessEqual({"load", "compile", "run", "code", "loop"}, categories)

    def test_the_log_goes_to_logging(self):
        with self.assertLogs("runnel", "INFO") as log:
            runnel.load(SMOOTHER, jit="always")(series=[8, 0, 4])
        self.assertIn("INFO:runnel:loaded a model with 1 signatures", log.output)
        self.assertIn("is compiled", log.output[-1])

    def test_pickles_by_path(self):
        model = runnel.load(os.path.relpath(SMOOTHER), threads=1)
        for original in (model, model.default_signature):
            pickled = pickle.dumps(original)
            self.assertIn(os.fsencode(os.getcwd()), pickled)
            self.assertEqual(pickle.loads(pickled)(series=[8])["averages"].tolist(), [4])

    def test_a_pickled_copy_keeps_its_folders_in_another_working_folder(self):
        self.addCleanup(os.chdir, os.getcwd())
        with tempfile.TemporaryDirectory() as driver, tempfile.TemporaryDirectory() as worker:
            os.chdir(driver)
            os.mkdir("files")
            pickled = pickle.dumps(runnel.load(SMOOTHER, code_cache="cache", allowed_folder="files"))
            self.assertIn(os.fsencode(os.path.abspath("files")), pickled)
            os.chdir(worker)
            pickle.loads(pickled)(series=[8])
            self.assertEqual(os.listdir(), [])

    def test_takes_a_file_uri_and_no_other(self):
        for uri in (f"file://{SMOOTHER}", f"file://localhost{SMOOTHER}"):
            self.assertEqual(runnel.load(uri)(series=[8])["averages"].tolist(), [4])
        with self.assertRaisesRegex(runnel.Error, "UNIMPLEMENTED.*only local files"):
            runnel.load("s3://bucket/model")


if __name__ == "__main__":
    unittest.main()

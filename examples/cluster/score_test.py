"""Sets two workers of Ray, and two of Spark, against a single process. api/python/check runs it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import runnel

ROWS = 40000

# score = tanh(features * features), more = count > limit, and shout = upper(word).
MODEL = """
node { name: "features" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "square" op: "Square" input: "features" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "score" op: "Tanh" input: "square" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "limit" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "count" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "more" op: "Greater" input: "count" input: "limit" attr { key: "T" value { type: DT_INT32 } } }
node { name: "word" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "shout" op: "StringUpper" input: "word" }
"""


class ScoreTest(unittest.TestCase):
    def test_ray(self):
        self.assert_equals_one_process("score.py")

    def test_spark(self):
        self.assert_equals_one_process("score_spark.py")

    def assert_equals_one_process(self, script):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "model.pbtxt").write_text(MODEL)
        (folder / "rows").mkdir()
        random = np.random.default_rng(1)
        inputs = {
            "features": random.standard_normal((ROWS, 3)),
            "count": random.integers(10, size=ROWS),
            "limit": random.integers(10, size=ROWS),
            "word": np.array([f"café {row}" for row in range(ROWS)]),
        }
        for part, ids in enumerate(np.split(np.arange(ROWS), 4)):
            columns = {key: value[ids].tolist() for key, value in inputs.items()}
            pq.write_table(pa.table({"id": ids, **columns}), folder / f"rows/{part}.parquet")

        command = [sys.executable, Path(__file__).resolve().with_name(script), "model.pbtxt", "rows", "scored"]
        subprocess.run(command, cwd=folder, check=True, timeout=300)

        scored = pq.read_table(folder / "scored").sort_by("id").to_pydict()
        outputs = runnel.load(folder / "model.pbtxt", deterministic=True)(**inputs)
        self.assertEqual(scored.keys(), {"id", *inputs, "score", "more", "shout"})
        for key, want in {"id": np.arange(ROWS), **inputs, **outputs}.items():
            np.testing.assert_array_equal(np.array(scored[key]), np.array(want.tolist()), key, strict=True)


if __name__ == "__main__":
    unittest.main()

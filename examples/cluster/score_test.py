"""Sets two Ray workers against a single process. api/python/check runs it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import runnel

# score = tanh(features * features)
MODEL = """
node { name: "features" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "square" op: "Square" input: "features" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "score" op: "Tanh" input: "square" attr { key: "T" value { type: DT_FLOAT } } }
"""


class ScoreTest(unittest.TestCase):
    def test_equals_one_process_row_for_row(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "model.pbtxt").write_text(MODEL)
        (folder / "rows").mkdir()
        features = np.random.default_rng(1).standard_normal((40000, 3))
        for part, ids in enumerate(np.split(np.arange(40000), 4)):
            pq.write_table(pa.table({"id": ids, "features": features[ids].tolist()}), folder / f"rows/{part}.parquet")

        script = Path(__file__).resolve().with_name("score.py")
        subprocess.run([sys.executable, script, "model.pbtxt", "rows", "scored"], cwd=folder, check=True, timeout=300)

        scored = pq.read_table(folder / "scored").sort_by("id").to_pydict()
        self.assertEqual(scored["id"], list(range(40000)))
        want = runnel.load(folder / "model.pbtxt", deterministic=True)(features=features)["score"]
        np.testing.assert_array_equal(np.float32(scored["score"]), want)


if __name__ == "__main__":
    unittest.main()

import tempfile
import unittest
from pathlib import Path

import numpy as np

from suite.answers import WrongAnswerError
from suite.engines import Loaded
from suite.folder import Folder, Form, Signature
from suite.lineup import Entrant
from suite.measure import Request, measure, median_seconds
from suite.workloads import WORKLOADS


class FakeClock:
    """Each call takes the next of `durations`."""

    def __init__(self, durations):
        self.now, self._durations = 0, iter(durations)

    def call(self):
        self.now += next(self._durations)


class MedianSecondsTest(unittest.TestCase):
    def test_gives_the_median_batch_over_its_size(self):
        clock = FakeClock([1, 1, 2, 4, 50, 50])
        self.assertEqual(median_seconds(clock.call, 0, batch=2, clock=lambda: clock.now), 3)

    def test_goes_on_until_the_time_is_up(self):
        clock = FakeClock([3, 3, 1, 1, 1, 1, 99])
        self.assertEqual(median_seconds(clock.call, 10, clock=lambda: clock.now), 1)
        self.assertEqual(clock.now, 10)


class MeasureTest(unittest.TestCase):
    def measure(self, first_factor, later_factor, precision="float32"):
        """Measures an engine that should double its input."""
        folder = Folder(Path(self.enterContext(tempfile.TemporaryDirectory())))
        folder.record("small", Signature({"x": "x:0"}, {"y": "y:0"}), {"x": np.ones(3)}, {"y": np.full(3, 2.0)})
        factors = iter([first_factor, later_factor])
        entrant = Entrant("XLA", "", Form.XLA, None, precision)
        return measure(
            Request(WORKLOADS["mlp_b1"], folder, entrant, warm_up=0, seconds=0),
            lambda job, _: Loaded(lambda: None, lambda: {"y": next(factors) * job.inputs["x"]}),
        )

    def test_both_the_first_and_a_steady_answer_must_be_right(self):
        self.assertEqual(self.measure(2, 2).error, 0)
        for factors in ((3, 2), (2, 3)):
            with self.subTest(factors), self.assertRaises(WrongAnswerError):
                self.measure(*factors)

    def test_reduced_precision_reports_its_steady_error(self):
        self.assertAlmostEqual(self.measure(2, 3, "int8").error, 0.5)

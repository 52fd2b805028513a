import tempfile
import unittest
from pathlib import Path

from suite import results
from suite.results import Figures, Results, Trial


def trial(engine, steady_ms, *, workload="mlp_b1", precision="float32", configuration="a", first_ms=1.0, error=0.0):
    """A string in place of the time makes a failure."""
    outcome = steady_ms if isinstance(steady_ms, str) else Figures(steady_ms, first_ms, 50.0, error)
    return Trial(workload, engine, precision, configuration, outcome)


class ResultsTest(unittest.TestCase):
    def test_takes_the_median_of_rounds_and_then_the_best_configuration(self):
        trials = [trial("XLA", time) for time in (1, 5, 6)] + [trial("XLA", t, configuration="b") for t in (3, 4, 90)]
        self.assertEqual(Results(trials).figure("mlp_b1", "XLA"), 4)

    def test_each_figure_has_its_own_best_configuration(self):
        measured = Results([trial("XLA", 1, first_ms=9), trial("XLA", 2, first_ms=7, configuration="b")])
        self.assertEqual((measured.figure("mlp_b1", "XLA"), measured.figure("mlp_b1", "XLA", "first_ms")), (1, 7))

    def test_a_configuration_that_fails_once_has_no_figures(self):
        measured = Results([trial("XLA", 1), *2 * [trial("XLA", "wrong")], trial("XLA", 8, configuration="b")])
        self.assertEqual(measured.figure("mlp_b1", "XLA"), 8)
        self.assertEqual(measured.failures, [trial("XLA", "wrong")])

    def test_the_best_peer_is_of_the_same_precision_and_is_no_build_of_runnel(self):
        peers = [trial("XLA", 8), trial("TFLite", 6), trial("OpenVINO", 1, precision="bfloat16")]
        measured = Results([trial("Runnel", 2), trial("baseline", 3), *peers])
        self.assertEqual((measured.best("mlp_b1"), measured.speedup("mlp_b1")), ("TFLite", 3))
        self.assertEqual(measured.speedup("mlp_b1", ["baseline"]), 1.5)
        self.assertIsNone(measured.speedup("mlp_b1", precision="bfloat16"))

    def test_trials_survive_their_file(self):
        trials = [trial("Runnel", 0.25), trial("XLA", "it crashed")]
        with tempfile.TemporaryDirectory() as folder:
            results.save(trials, Path(folder, "trials.json"))
            self.assertEqual(results.load(Path(folder, "trials.json")), trials)

import unittest

from suite.results import Results
from suite.results_test import trial
from suite.tables import number, report, table


class TablesTest(unittest.TestCase):
    def test_numbers(self):
        for value, text in {
            0: "0",
            0.002236: "0.00224",
            0.022: "0.022",
            9.996: "10",
            100: "100",
            1784.4: "1,784",
        }.items():
            self.assertEqual(number(value), text)

    def test_leaves_out_empty_rows_columns_and_tables(self):
        columns = {"x": {"a": "1", "c": "2"}.get, "y": {}.get, "z": {"a": "3"}.get}
        self.assertEqual(
            table("T", "name", ["a", "b", "c"], columns),
            "## T\n\n| name | x | z |\n| --- | --- | --- |\n| a | 1 | 3 |\n| c | 2 | - |\n",
        )
        self.assertEqual(table("T", "name", ["b"], columns), "")

    def test_a_mean_is_geometric_and_says_what_it_covers(self):
        trials = [trial("Runnel", 1), trial("XLA", 2)]
        trials += [trial("Runnel", 2, workload="keyword_cnn"), trial("TFLite", 16, workload="keyword_cnn")]
        trials += [trial("Runnel", "it crashed", workload="wide_deep_b32"), trial("XLA", 1, workload="wide_deep_b32")]
        lines = report(Results(trials)).splitlines()
        self.assertIn("| small | 4.00 (2 of 4) |", lines)
        self.assertIn("| keyword_cnn | 2 | TFLite | 16 | 8.00 |", lines)
        self.assertIn("| wide_deep_b32 | - | XLA | 1 | - |", lines)
        self.assertIn("- wide_deep_b32 on Runnel (float32, a): it crashed", lines)

    def test_reduced_precision_shows_the_error_and_has_its_own_mean(self):
        trials = []
        for name in ("distilgpt2", "t5_small", "whisper_tiny"):
            trials.append(trial("Runnel", 120, workload=name, precision="int8", error=0.625))
            trials.append(trial("CTranslate2", 300, workload=name, precision="int8", error=0.0048))
        text = report(Results(trials))
        self.assertIn("| group | than the best peer, both in int8 |\n| --- | --- |\n| generate | 2.50 |\n", text)
        self.assertIn("| t5_small | 120 (62%) | 300 (0.48%) |\n", text)

    def test_compares_two_builds(self):
        text = report(Results([trial("Runnel", 2, first_ms=10), trial("baseline", 3, first_ms=5)]))
        self.assertIn("| small | 1.50 (1 of 4) |\n", text)
        self.assertIn("| mlp_b1 | 1.50 | 0.50 | 1.00 |\n", text)

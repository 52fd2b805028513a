import unittest

import numpy as np

from suite.answers import WrongAnswerError, check

FLOATS = np.array([[3, 0], [0, -4]], np.float32)
TOKENS = np.array([[5, 6, 7, 8]], np.int32)


class CheckTest(unittest.TestCase):
    def test_accepts_rounding_and_gives_the_error_as_a_share_of_the_norm(self):
        self.assertAlmostEqual(check({"y": FLOATS + 1e-3}, {"y": FLOATS}, exact=True), 2e-3 / 5, places=6)

    def test_one_wrong_element_among_many_is_wrong(self):
        want = np.ones(1_000_000, np.float32)
        got = want.copy()
        got[7] = 1.01
        with self.assertRaisesRegex(WrongAnswerError, "'y' is off by 0.01"):
            check({"y": got}, {"y": want}, exact=True)

    def test_integers_must_be_equal(self):
        with self.assertRaisesRegex(WrongAnswerError, "differs in 1 of 1"):
            check({"n": np.array(1_000_001)}, {"n": np.array(1_000_000)}, exact=True)

    def test_reduced_precision_gets_the_error_of_its_worst_output(self):
        got = {"y": 1.1 * FLOATS, "tokens": TOKENS + [0, 0, 0, 1]}
        self.assertEqual(check(got, {"y": FLOATS, "tokens": TOKENS}, exact=False), 0.25)

    def test_unusable_answers_are_wrong_at_any_precision(self):
        for got, message in (
            ({}, "'y' is missing"),
            ({"y": FLOATS[:1]}, r"shape \[1, 2\], and not \[2, 2\]"),
            ({"y": FLOATS.ravel()}, "shape"),
            ({"y": FLOATS + [np.nan, 0]}, "not finite"),
        ):
            for exact in (True, False):
                with self.subTest(message, exact=exact), self.assertRaisesRegex(WrongAnswerError, message):
                    check(got, {"y": FLOATS}, exact=exact)

    def test_a_scalar_may_come_as_a_vector(self):
        self.assertEqual(check({"n": np.array([3])}, {"n": np.array(3)}, exact=True), 0)

    def test_generation_may_not_stop_early(self):
        self.assertEqual(check({"tokens": TOKENS}, {"tokens": TOKENS}, exact=False, padding=5), 0)
        with self.assertRaisesRegex(WrongAnswerError, "stopped early"):
            check({"tokens": np.array([[5, 6, 5, 5]])}, {"tokens": TOKENS}, exact=False, padding=5)

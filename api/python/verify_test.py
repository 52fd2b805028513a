"""Tests the installed package in one process with TensorFlow. `check` runs it."""

import math
import tempfile
import unittest

import numpy as np
import runnel
import tensorflow as tf
from runnel._verify import compare


class VerifyTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def export(self, function, spec):
        module = tf.Module()
        module.call = tf.function(function, input_signature=[spec])
        tf.saved_model.save(module, self.folder, module.call)
        return self.folder

    def test_a_keras_model_agrees_on_generated_inputs(self):
        model = tf.keras.Sequential([tf.keras.Input([5, 3]), tf.keras.layers.LSTM(4), tf.keras.layers.Dense(2)])
        model.export(self.folder, verbose=False)
        report = runnel.verify(self.folder, seconds=0.1)
        self.assertTrue(report.agrees, report)
        self.assertIn("times as fast as TensorFlow", str(report))

    def test_a_precision_reports_its_gain_beside_its_error(self):
        weights = np.random.default_rng(0).normal(size=(512, 512)).astype(np.float32)
        path = self.export(lambda x: {"y": x @ weights}, tf.TensorSpec([1, 512]))
        report = runnel.verify(path, seconds=0, precision="int8")
        self.assertLess(report.differences["y"].relative, 0.02)
        self.assertIn("times as fast as exact", str(report))

    def test_text_must_be_given(self):
        path = self.export(lambda x: {"y": tf.strings.upper(x)}, tf.TensorSpec([], tf.string))
        with self.assertRaisesRegex(runnel.Error, "must be given"):
            runnel.verify(path)
        self.assertEqual(runnel.verify(path, {"x": "a"}, seconds=0).differences["y"], runnel.Difference(0, 0, True))

    def test_takes_a_file_uri(self):
        path = self.export(lambda x: {"y": x + 1}, tf.TensorSpec([]))
        self.assertTrue(runnel.verify(f"file://{path}", seconds=0).agrees)

    def test_unseeded_noise_differs(self):
        report = runnel.verify(self.export(lambda x: x + tf.random.normal([9]), tf.TensorSpec([])), seconds=0)
        self.assertFalse(report.agrees)
        self.assertIn("DIFFERS", str(report))

    def test_only_floats_may_be_off(self):
        self.assertTrue(compare(np.float32([1.00001, np.nan]), np.float32([1, np.nan])).agrees)
        self.assertFalse(compare(np.int64([2**60 + 1]), np.int64([2**60])).agrees)
        self.assertEqual(compare(np.float32([1]), np.float32([np.inf])).absolute, math.inf)


if __name__ == "__main__":
    unittest.main()

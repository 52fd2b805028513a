import contextlib
import dataclasses
import io
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from suite import cache, lineup
from suite.folder import Folder, Form
from suite.workloads import WORKLOADS


def refuse(path):
    path.write_text("half a model")
    raise ValueError("unsupported op")


class PrepareTest(unittest.TestCase):
    def setUp(self):
        self.models = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.errors = self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def prepare(self, workload, refused=None):
        """Returns the forms that each environment was asked to make."""
        asked = {}

        def exporter(environment, _module, *arguments, log):
            forms = asked[environment] = list(arguments[arguments.index("--forms") + 1 :])
            writers = {form: refuse if form == refused else Path.touch for form in forms}
            self.assertEqual(Folder(self.models / workload.name).write(writers), refused is None)

        entrants = lineup.builds(workload, {"Runnel": Path()}) + lineup.peers(workload, cpus=2)
        with mock.patch("suite.processes.run", exporter):
            cache.prepare(self.models, workload, entrants, self.models / "log")
        return asked

    def test_makes_each_form_once_in_the_environment_that_can(self):
        self.assertEqual(
            self.prepare(WORKLOADS["minilm_1x32"]),
            {"tensorflow": [Form.SAVED_MODEL, Form.XLA], "pytorch": [Form.ONNX, Form.CT2, Form.CT2_INT8]},
        )
        self.assertEqual(self.prepare(WORKLOADS["minilm_1x32"]), {})

    def test_a_refused_form_spoils_no_other_and_is_tried_again(self):
        self.prepare(WORKLOADS["mlp_b1"], refused=Form.TFLITE)
        self.assertIn("unsupported op", self.errors.getvalue())
        self.assertEqual(self.prepare(WORKLOADS["mlp_b1"]), {"tensorflow": [Form.TFLITE]})

    def test_a_changed_workload_is_made_again(self):
        workload = WORKLOADS["t5_small"]
        longer = dataclasses.replace(workload, pretrained=dataclasses.replace(workload.pretrained, new_tokens=99))
        self.assertEqual(self.prepare(workload), self.prepare(longer))

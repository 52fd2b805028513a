"""Runs TensorFlow models as they were exported: `runnel.load(path)(x=array)` gives a dict of arrays."""

from runnel._library import Error
from runnel._model import Model, Signature, TensorSpec, load
from runnel._trace import trace
from runnel._verify import Difference, Report, verify

__all__ = ["Difference", "Error", "Model", "Report", "Signature", "TensorSpec", "load", "trace", "verify"]

"""Exports workloads from TensorFlow, each into FOLDER/NAME."""

import argparse
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from suite.folder import Folder, Form, Signature
from suite.models.network import Network
from suite.models.sampler import LONG_PERIOD, Sampler
from suite.workloads import CLASSIC_GROUPS, WORKLOADS, Workload


def build(workload: Workload, *, repeating: bool) -> Network:
    module = importlib.import_module(f"suite.models.{workload.module}")
    if workload.pretrained:
        network: Network = module.build(workload.pretrained)
        if repeating:
            _, owner = network.trace(fixed_shapes=False)
            Sampler(workload.name, repeating=True, period=LONG_PERIOD).redraw(owner.weights)
    else:
        network = getattr(module, workload.name)(Sampler(workload.name, repeating=repeating))
    return network


def _save(concrete: Any, owner: tf.Module, path: Path) -> None:
    tf.saved_model.save(owner, str(path), concrete, tf.saved_model.SaveOptions(experimental_custom_gradients=False))


def write_saved_model(network: Network, group: str, folder: Folder, path: Path) -> None:
    """Also records the inputs and TensorFlow's answer in `folder`."""
    concrete, owner = network.trace(fixed_shapes=False)
    _save(concrete, owner, path)
    definition = parse_saved_model(str(path)).meta_graphs[0].signature_def["serving_default"]
    signature = Signature(
        inputs={key: definition.inputs[key].name for key in sorted(definition.inputs)},
        outputs={key: definition.outputs[key].name for key in sorted(definition.outputs)},
    )
    results = concrete(**{key: tf.constant(array) for key, array in network.inputs.items()})
    folder.record(group, signature, network.inputs, {key: tensor.numpy() for key, tensor in results.items()})


def write_tflite(network: Network, path: Path) -> None:
    concrete, owner = network.trace(fixed_shapes=True)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete], owner)
    # Weights become constants, which XNNPACK can pack.
    converter.experimental_enable_resource_variables = False
    path.write_bytes(converter.convert())


def write_onnx(network: Network, path: Path) -> None:
    import tf2onnx

    specs, by_key = network.specs(fixed_shapes=True), tf.function(network.function)
    # The converter passes inputs by position.
    by_position = tf.function(lambda *tensors: by_key(**dict(zip(specs, tensors, strict=True))))
    tf2onnx.convert.from_function(by_position, input_signature=[*specs.values()], opset=18, output_path=str(path))


def write_jax(network: Network, path: Path) -> None:
    import jax

    path.write_bytes(jax.export.export(jax.jit(network.jax_function))(**network.inputs).serialize())


def export(workload: Workload, folder: Folder, forms: list[Form], *, repeating: bool) -> bool:
    network = build(workload, repeating=repeating)
    writers: dict[Form, Callable[[Path], object]] = {
        Form.SAVED_MODEL: lambda path: write_saved_model(network, workload.group, folder, path),
        Form.XLA: lambda path: _save(*network.trace(fixed_shapes=True, xla=True), path),
        Form.TFLITE: lambda path: write_tflite(network, path),
        Form.ONNX: lambda path: write_onnx(network, path),
        Form.JAX: lambda path: write_jax(network, path),
    }
    return folder.write({form: writers[form] for form in forms})


def main() -> int:
    classic = [name for name, workload in WORKLOADS.items() if workload.group in CLASSIC_GROUPS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=classic, metavar="NAME")
    parser.add_argument("--forms", nargs="+", type=Form, choices=Form, default=[Form.SAVED_MODEL])
    parser.add_argument("--repeating-weights", action="store_true", help="so that an archive of the models is small")
    options = parser.parse_args()
    written = [
        export(WORKLOADS[name], Folder(options.folder / name), options.forms, repeating=options.repeating_weights)
        for name in options.workloads
    ]
    return 0 if all(written) else 1


if __name__ == "__main__":
    raise SystemExit(main())

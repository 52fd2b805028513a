"""Converts pretrained workloads from PyTorch, as the users of CTranslate2, ONNX Runtime and OpenVINO do."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import torch
import transformers

from suite.folder import Folder, Form
from suite.workloads import WORKLOADS, Pretrained, Task


class Encoder(torch.nn.Module):
    def __init__(self, spec: Pretrained) -> None:
        super().__init__()
        self.embeds = spec.task is Task.EMBED
        kind = transformers.AutoModel if self.embeds else transformers.AutoModelForSequenceClassification
        self.model = kind.from_pretrained(spec.hub_name, attn_implementation="eager")
        self.eval()

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        result = self.model(input_ids, attention_mask)
        if self.embeds:
            return torch.nn.functional.normalize((result.last_hidden_state * attention_mask.unsqueeze(2)).sum(1))
        return result.logits


def write_onnx(spec: Pretrained, folder: Folder, path: Path) -> None:
    keys, inputs = ["input_ids", "attention_mask"], folder.inputs()
    example = tuple(torch.from_numpy(inputs[key]) for key in keys)
    names = {"input_names": keys, "output_names": list(folder.signature().outputs)}
    torch.onnx.export(Encoder(spec), example, path, opset_version=17, dynamo=False, **names)


def write_ctranslate2(spec: Pretrained, quantization: str, path: Path) -> None:
    ctranslate2.converters.TransformersConverter(spec.hub_name).convert(str(path), quantization=quantization)
    if spec.task is Task.CLASSIFY:
        # CTranslate2 converts only the encoder, so the two dense layers after it are left to NumPy.
        model = Encoder(spec).model
        head = [*model.pre_classifier.parameters(), *model.classifier.parameters()]
        np.savez(path / "head.npz", *(parameter.detach().numpy() for parameter in head))


def convert(spec: Pretrained, folder: Folder, forms: list[Form]) -> bool:
    writers: dict[Form, Callable[[Path], object]] = {
        Form.ONNX: lambda path: write_onnx(spec, folder, path),
        Form.CT2: lambda path: write_ctranslate2(spec, "float32", path),
        Form.CT2_INT8: lambda path: write_ctranslate2(spec, "int8", path),
    }
    return folder.write({form: writers[form] for form in forms})


def main() -> int:
    specs = {name: workload.pretrained for name, workload in WORKLOADS.items() if workload.pretrained}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where the workloads were exported")
    parser.add_argument("--workloads", nargs="+", choices=specs, required=True, metavar="NAME")
    parser.add_argument("--forms", nargs="+", type=Form, choices=Form, required=True)
    options = parser.parse_args()
    written = [convert(specs[name], Folder(options.folder / name), options.forms) for name in options.workloads]
    return 0 if all(written) else 1


if __name__ == "__main__":
    raise SystemExit(main())

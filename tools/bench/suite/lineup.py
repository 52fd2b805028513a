"""Which engines run each workload, and in which configurations."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from suite.folder import Form
from suite.workloads import Workload

RUNNEL, BASELINE = "Runnel", "baseline"
LIBTENSORFLOW, XLA, TFLITE, ONNX_RUNTIME, OPENVINO, CTRANSLATE2, JAX = PEERS = (
    "libtensorflow",
    "XLA",
    "TFLite",
    "ONNX Runtime",
    "OpenVINO",
    "CTranslate2",
    "JAX",
)
FLOAT32, BFLOAT16, INT8 = PRECISIONS = "float32", "bfloat16", "int8"


@dataclass(frozen=True)
class Entrant:
    """An engine in one configuration."""

    engine: str
    module: str  # In `suite.engines`.
    form: Form
    environment: str | None  # In tools/bench/environments. Runnel needs none.
    precision: str = FLOAT32
    threads: int = 0
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    library: Path | None = None

    @property
    def configuration(self) -> str:
        settings = {"threads": self.threads or "default", **self.variables}
        return " ".join(f"{name}={value}" for name, value in settings.items())


def builds(workload: Workload, libraries: dict[str, Path]) -> list[Entrant]:
    """Each build of Runnel, with its default settings but for the precision."""
    entrants = []
    for precision in PRECISIONS if workload.pretrained else [FLOAT32]:
        variables = {"RUNNEL_PRECISION": "exact" if precision == FLOAT32 else precision}
        for engine, library in libraries.items():
            entrants.append(Entrant(engine, "c_api", Form.SAVED_MODEL, None, precision, 0, variables, library))
    return entrants


def _tensorflow(engine: str, form: Form, *, onednn: bool = False) -> Entrant:
    return Entrant(engine, "c_api", form, "tensorflow", variables={"TF_ENABLE_ONEDNN_OPTS": str(int(onednn))})


_TENSORFLOW = [
    _tensorflow(LIBTENSORFLOW, Form.SAVED_MODEL),
    _tensorflow(LIBTENSORFLOW, Form.SAVED_MODEL, onednn=True),
    _tensorflow(XLA, Form.XLA),
]
_CLASSIC = [
    *_TENSORFLOW,
    Entrant(TFLITE, "tflite", Form.TFLITE, "tensorflow"),
    Entrant(ONNX_RUNTIME, "onnxruntime", Form.ONNX, "tensorflow"),
    Entrant(OPENVINO, "openvino", Form.SAVED_MODEL, "tensorflow"),
]
_CTRANSLATE2 = [
    Entrant(CTRANSLATE2, "ctranslate2", Form.CT2, "pytorch"),
    Entrant(CTRANSLATE2, "ctranslate2", Form.CT2_INT8, "pytorch", INT8),
]
_PEERS_OF_GROUP = {
    "loops": _CLASSIC,
    "small": _CLASSIC,
    "large": _CLASSIC,
    "encoders": [
        *_TENSORFLOW,
        *_CTRANSLATE2,
        Entrant(ONNX_RUNTIME, "onnxruntime", Form.ONNX, "pytorch"),
        Entrant(OPENVINO, "openvino", Form.ONNX, "pytorch"),
        Entrant(OPENVINO, "openvino", Form.ONNX, "pytorch", BFLOAT16),
    ],
    # These SavedModels ask for XLA themselves, so TensorFlow has no other way to run them.
    "generate": [_tensorflow(XLA, Form.SAVED_MODEL), *_CTRANSLATE2],
    "jax": [Entrant(JAX, "jax", Form.JAX, "jax")],
}


def peers(workload: Workload, cpus: int) -> list[Entrant]:
    """Each peer on one thread and on every CPU, since threads slow some engines down on a small model."""
    return [
        dataclasses.replace(peer, threads=threads)
        for peer in _PEERS_OF_GROUP[workload.group]
        for threads in sorted({1, cpus})
    ]

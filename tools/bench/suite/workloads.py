"""The list of workloads. Their networks are in `suite.models`, which only an exporter's environment can import."""

import enum
from dataclasses import dataclass

CLASSIC_GROUPS = ("loops", "small", "large")
TRANSFORMER_GROUPS = ("encoders", "generate")
GROUPS = (*CLASSIC_GROUPS, *TRANSFORMER_GROUPS, "jax")


class Task(enum.Enum):
    EMBED = enum.auto()
    CLASSIFY = enum.auto()
    CONTINUE = enum.auto()
    TRANSLATE = enum.auto()
    TRANSCRIBE = enum.auto()


@dataclass(frozen=True)
class Pretrained:
    hub_name: str
    task: Task
    batch: int = 1
    length: int = 0  # The tokens of each input text.
    new_tokens: int = 0
    padding: int | None = None  # The token that fills the output once generation has stopped.


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    pretrained: Pretrained | None = None

    @property
    def module(self) -> str:
        """The module of `suite.models` that defines the network."""
        return "pretrained" if self.pretrained else self.group


_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_DISTILGPT2 = "distilbert/distilgpt2"

WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload("lstm_b1", "loops"),
        Workload("gru_b16", "loops"),
        Workload("bilstm_crf_viterbi", "loops"),
        Workload("greedy_decoder", "loops"),
        Workload("rk4_ode", "loops"),
        Workload("mandelbrot", "loops"),
        Workload("scalar_loop", "loops"),
        Workload("gather_scatter_loop", "loops"),
        Workload("mlp_b1", "small"),
        Workload("wide_deep_b32", "small"),
        Workload("elementwise_chain", "small"),
        Workload("keyword_cnn", "small"),
        Workload("mobilenet_v2", "large"),
        Workload("resnet50", "large"),
        Workload("bert_small", "large"),
        Workload("unet", "large"),
        Workload("minilm_1x32", "encoders", Pretrained(_MINILM, Task.EMBED, length=32)),
        Workload("minilm_16x128", "encoders", Pretrained(_MINILM, Task.EMBED, batch=16, length=128)),
        Workload("distilbert_1x512", "encoders", Pretrained(_DISTILBERT, Task.CLASSIFY, length=512)),
        Workload(
            "distilgpt2", "generate", Pretrained(_DISTILGPT2, Task.CONTINUE, length=16, new_tokens=48, padding=50256)
        ),
        Workload(
            "t5_small",
            "generate",
            Pretrained("google-t5/t5-small", Task.TRANSLATE, length=32, new_tokens=32, padding=0),
        ),
        Workload(
            "whisper_tiny", "generate", Pretrained("openai/whisper-tiny", Task.TRANSCRIBE, new_tokens=24, padding=50257)
        ),
        Workload("jax_decoder", "jax"),
        Workload("jax_encoder", "jax"),
        Workload("jax_physics", "jax"),
        Workload("jax_resnet18", "jax"),
    )
}

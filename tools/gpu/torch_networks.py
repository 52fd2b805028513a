"""The workloads that PyTorch has modules for, replayed as CUDA graphs. Weights are random."""

from collections.abc import Callable

import numpy as np
import torch
import torchvision
from torch import nn

Call = Callable[[], object]

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.benchmark = True


def replayed(forward: Callable[[torch.Tensor], torch.Tensor], x: np.ndarray) -> Call:
    host = torch.from_numpy(x)
    device = host.cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.no_grad():
        for _ in range(3):
            forward(device)
        with torch.cuda.graph(graph):
            result = forward(device)

    def call() -> object:
        device.copy_(host)
        graph.replay()
        return result.cpu(), forward  # The graph uses the weights that `forward` holds.

    return call


def lstm_b1(inputs: dict[str, np.ndarray]) -> Call:
    lstm, head = nn.LSTM(64, 128, batch_first=True).cuda().eval(), nn.Linear(128, 16).cuda()
    return replayed(lambda x: head(lstm(x)[0]), inputs["x"])


def gru_b16(inputs: dict[str, np.ndarray]) -> Call:
    gru, head = nn.GRU(80, 256, 2, batch_first=True).cuda().eval(), nn.Linear(256, 32).cuda()
    return replayed(lambda x: head(gru(x)[0][:, -1]), inputs["x"])


def classifier(name: str) -> Callable[[dict[str, np.ndarray]], Call]:
    def make(inputs: dict[str, np.ndarray]) -> Call:
        model = torchvision.models.get_model(name).cuda().eval()
        return replayed(model, np.ascontiguousarray(inputs["x"].transpose(0, 3, 1, 2)))

    return make


NETWORKS = {
    "lstm_b1": lstm_b1,
    "gru_b16": gru_b16,
    "mobilenet_v2": classifier("mobilenet_v2"),
    "resnet50": classifier("resnet50"),
}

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


class DecoderBlock(nn.Module):
    """One of GPT-2's layers, with a key-value cache of a fixed length."""

    def __init__(self, width: int, heads: int, length: int) -> None:
        super().__init__()
        self.first, self.qkv, self.out = nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, width)
        up, down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.perceptron = nn.Sequential(nn.LayerNorm(width), up, nn.GELU("tanh"), down)
        self.heads, self.cache = heads, nn.Buffer(torch.zeros(2, 1, heads, length, width // heads))

    def forward(self, x: torch.Tensor, start: int) -> torch.Tensor:
        end = start + x.shape[1]
        qkv = self.qkv(self.first(x)).view(1, end - start, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        self.cache[..., start:end, :] = qkv[1:]
        keys, values = self.cache[..., :end, :]
        attended = nn.functional.scaled_dot_product_attention(qkv[0], keys, values, is_causal=start == 0)
        x = x + self.out(attended.transpose(1, 2).reshape(x.shape))
        return x + self.perceptron(x)


def distilgpt2(inputs: dict[str, np.ndarray]) -> Call:
    """All 48 greedy steps are one CUDA graph, which is many times faster than Transformers' `generate`."""
    width, length = 768, inputs["input_ids"].shape[1] + 48
    words, positions = torch.randn(50257, width).cuda(), torch.randn(length, width).cuda()
    blocks, norm = [DecoderBlock(width, 12, length).cuda() for _ in range(6)], nn.LayerNorm(width).cuda()

    def generate(prompt: torch.Tensor) -> torch.Tensor:
        tokens, start = [prompt.long()], 0
        while start < length - 1:
            end = start + tokens[-1].shape[1]
            x = words[tokens[-1]] + positions[start:end]
            for block in blocks:
                x = block(x, start)
            tokens.append((norm(x[:, -1]) @ words.T).argmax(1, keepdim=True))
            start = end
        return torch.cat(tokens, 1)

    return replayed(generate, inputs["input_ids"])


NETWORKS = {
    "distilgpt2": distilgpt2,
    "lstm_b1": lstm_b1,
    "gru_b16": gru_b16,
    "mobilenet_v2": classifier("mobilenet_v2"),
    "resnet50": classifier("resnet50"),
}

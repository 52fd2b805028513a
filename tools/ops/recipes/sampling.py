"""Random numbers. With a seed they are TensorFlow's own."""

from typing import Any

from recording.cases import case, each
from recording.graph import Function, Node, op, operand_dtype
from recording.tensors import floats, int64, ints, tensor
from recording.variables import on_variables

SEEDS: dict[str, Any] = {"seed": 7, "seed2": 11}
SEED, PHILOX = [7, 11], 1
KEYED = (tensor([7], "uint64"), tensor([11, 13], "uint64"), PHILOX)


def twice(names: str, *operands: Any, **attrs: Any) -> None:
    """A case for the op's first draw, and one for its second, which shows how far the first moved its stream."""
    each(names, *operands, **attrs, **SEEDS)
    for name in names.split():
        draw = Node(name, *operands, **attrs, **SEEDS)
        dtype = operand_dtype(draw[0])
        case(op.For(0, 2, 1, [tensor([], dtype)], body=Function(lambda i, x, draw=draw: draw[0], "int32", dtype)))


twice("RandomStandardNormal RandomUniform TruncatedNormal", [5], dtype="float32")
twice("RandomUniformInt", [5], -3, 100)
twice("RandomShuffle", ints(5))
twice("RandomGamma", [2], [0.5, 1, 4])
each("RandomPoisson RandomPoissonV2", [2], [0.5, 30], **SEEDS)
twice("RandomPoissonV2", [2], [3.0], dtype="float32")
twice("Multinomial", floats(2, 3), 4)
twice("ParameterizedTruncatedNormal", [2, 2], [0.0, 1], [1, 2], [-1, 4], [1, 9])
each("NonDeterministicInts", [2], dtype="int32", shapes_only=True)
each("Timestamp", shapes_only=True)

each("StatelessRandomNormal StatelessRandomUniform StatelessTruncatedNormal", [5], SEED)
each("StatelessRandomUniformFullInt", [3], SEED)
each("StatelessRandomUniformInt", [5], SEED, -3, 100)
each("StatelessMultinomial", floats(2, 3), 4, SEED)
each("StatelessParameterizedTruncatedNormal", [2, 2], SEED, [0.0, 1], [1, 2], [-1, 4], [1, 9])
each("StatelessRandomBinomial", [2, 2], SEED, [5.0, 200], [0.3, 0.6], dtype="int32")
each("StatelessRandomGammaV2", [2, 2], SEED, [0.5, 4])
each("StatelessRandomPoisson", [2, 2], SEED, [0.5, 30], dtype="int32")
each("StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg", SEED)
each("StatelessRandomGetAlg")
each("StatelessRandomNormalV2 StatelessRandomUniformV2 StatelessTruncatedNormalV2", [5], *KEYED)
each("StatelessRandomUniformFullIntV2", [3], *KEYED)
each("StatelessRandomUniformIntV2", [5], *KEYED, int64(-3), 2**40)
each("StatelessRandomGammaV3", [2, 2], *KEYED, [0.5, 4])
each("StatelessShuffle", ints(5), *KEYED)

STATE = [int64([1, 2, 3])]
on_variables("StatefulStandardNormalV2 StatefulTruncatedNormal StatefulUniform", STATE, PHILOX, [3], dtype="float64")
on_variables("StatefulUniformFullInt", STATE, PHILOX, [3], dtype="int32")
on_variables("StatefulUniformInt", STATE, PHILOX, [3], -3, 100)
on_variables("RngReadAndSkip RngSkip", STATE, PHILOX, 3)

# TensorFlow loses this op's update of a state that shares its buffer, so the state is first made a copy.
state = op.VarHandleOp(dtype="int64", shape=[3], shared_name="v")
assigned = op.AssignVariableOp(state, int64([1, 2, 3])), op.AssignAddVariableOp(state, int64([0, 0, 0]))
drawn = op.StatefulRandomBinomial(state, PHILOX, [2], [5.0, 200], [0.3, 0.6], dtype="int32")
case(*assigned, drawn, op.ReadVariableOp(state, dtype="int64"))

CLASSES = int64([[0, 3], [2, 2]])
each("AllCandidateSampler", CLASSES, num_true=2, num_sampled=4, unique=True, **SEEDS)
twice(
    "LogUniformCandidateSampler UniformCandidateSampler", CLASSES, num_true=2, num_sampled=3, unique=True, range_max=9
)
each("ComputeAccidentalHits", CLASSES, [2, 5, 0], num_true=2, **SEEDS)

"""Ops that work on each element alone."""

import math

from recording.cases import each
from recording.tensors import floats, fractions, int64, ints, positives, tensor

EDGES = [-math.inf, -20, -1, -0.0, 0.5, 1, 2.5, math.inf, math.nan]
ANALYTIC = "Cos Cosh Exp Expm1 Inv Log Log1p Neg Reciprocal Rsqrt Sigmoid Sign Sin Sinh Sqrt Square Tan Tanh"
INVERSES = "Acos Acosh Asin Asinh Atan Atanh"
ROUNDINGS = "Abs Ceil Floor IsFinite IsInf IsNan Rint Round"
ARITHMETIC = "Add AddV2 Div Mul RealDiv SquaredDifference Sub"
ORDER = "Equal Greater GreaterEqual Less LessEqual Maximum Minimum NotEqual"
DIVISIONS = "FloorDiv FloorMod Mod TruncateDiv TruncateMod"
SLOPES = "InvGrad ReciprocalGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad"

each(f"{ANALYTIC} {INVERSES} {ROUNDINGS} Erf Erfc", EDGES)
each(f"{ANALYTIC} {INVERSES} Conj", floats(3, dtype="complex64"))
each("Exp Log Rsqrt Sigmoid Sin Tanh Erf Lgamma", positives(3, dtype="float64"))
each("Exp Rsqrt Sigmoid Tanh", positives(3, dtype="float16"))
each("Exp Sqrt", positives(3, dtype="bfloat16"))
each("Abs Invert Neg PopulationCount Sign Square", [-7, 0, 3])
each("Erfinv Ndtri", fractions(4))
each("BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0 BesselJ1 Dawsn FresnelCos FresnelSin", [-9, -1.5, 0, 0.4, 3.2])
each("BesselK0 BesselK0e BesselK1 BesselK1e BesselY0 BesselY1 Expint Spence", [0.1, 0.9, 2.5, 9])
each("Digamma Lgamma", [-2.5, 0.1, 1, 4.2, 30])
each("LogicalNot", [True, False])

each("Elu Relu Relu6 Selu Softplus Softsign", [-20, -1.5, 0, 0.5, 7, math.nan])
each("LeakyRelu", floats(4), alpha=0.1)
each("EluGrad Relu6Grad ReluGrad SeluGrad SoftplusGrad SoftsignGrad", floats(5), [-0.7, 0, 0.5, 6, 7])
each("LeakyReluGrad", floats(3), [-1.0, 0, 2], alpha=0.1)
each(SLOPES, positives(3), floats(3))
each("SigmoidGrad SqrtGrad TanhGrad", floats(2, dtype="complex64"), floats(2, dtype="complex64"))

each(f"{ARITHMETIC} {DIVISIONS} Atan2 NextAfter", floats(2, 1), floats(3))
each(f"AddV2 Div Mul Sub Maximum Less {DIVISIONS}", [[-7], [7]], [-2, 3, 7])
each("AddV2 Mul", tensor([100, -100], "int8"), 50)
each("AddV2 Equal", int64([2**53 + 1, 2**53]), 2**53)
each("AddV2 Div Mul Pow Sub", floats(2, dtype="complex64"), floats(2, dtype="complex64"))
each("AddV2 Mul RealDiv", floats(3, dtype="bfloat16"), floats(3, dtype="bfloat16"))
each("Add Equal NotEqual", ["a", "b"], "b")
each(ORDER, [-1, 0.5, 2], [[0.5], [math.inf]])
each("Equal NotEqual", [1, 2], [1, 2, 3], incompatible_shape_error=False)
each("ApproximateEqual", [1.0, 2, 3], [1.05, 2.2, 3], tolerance=0.1)
each("DivNoNan MulNoNan", [1.5, math.inf, -2], [2, 0, 0.5])
each("Xdivy Xlog1py Xlogy", [0, 1.5, -2], [0, 2, 0.5])
each("Pow", [[-2.0], [0], [1.5]], [-1, 0, 0.5, 3])
each("Pow", [[-2], [3]], [0, 1, 5])
each("BitwiseAnd BitwiseOr BitwiseXor", ints(4), ints(4))
each("LeftShift RightShift", [[-37], [37]], [-1, 0, 3, 40])
each("LogicalAnd LogicalOr", [[True], [False]], [True, False])
each("Igamma IgammaGradA Igammac RandomGammaGrad", positives(4), positives(4), within=1e-4)
each("Polygamma", [0.0, 1, 3], positives(3))
each("Zeta", [1.5, 2, 4], positives(3))
each("Betainc", positives(4), positives(4), fractions(4))
each("ClipByValue", floats(2, 3), -1, 1)
each("ClipByValue", ints(3), [-1, 0, 1], [2, 3, 4])
each("Select", [True, False], floats(2, 2), floats(2, 2))
each("SelectV2", [True, False], floats(2, 1), 9)
each("AddN", [floats(3), floats(3), floats(3)])
each("AccumulateNV2", [floats(3), floats(3)], shape=[3])
each("AddV2", [1, 2], [1, 2, 3], fails=True)
each("Div FloorMod", [1, 2], [1, 0], fails=True)
each("Pow", 2, -1, fails=True)

for dtype in ("float32", "float64"):
    wide = "complex64" if dtype == "float32" else "complex128"
    each("Complex", floats(2, dtype=dtype), floats(2, dtype=dtype), Tout=wide)
    each("Angle ComplexAbs Imag Real", floats(3, dtype=wide), Tout=dtype)

for dtype in ("bool", "int8", "int64", "float16", "bfloat16", "float64", "complex64"):
    each("Cast", [-2.7, 0, 0.3, 101.99], DstT=dtype)
for dtype in ("bool", "uint8", "float32"):
    each("Cast", [-1, 0, 300, 2**24 + 1], DstT=dtype)
each("Cast", [-2.7, 0.3, 101.99], DstT="bfloat16", Truncate=True)
each("Bitcast", [1.5, -2], type="int32")
each("Bitcast", [1.5, -2], type="uint8")
each("Bitcast", tensor([[1, 2], [3, 4]], "int16"), type="int32")

each("Bucketize", [-2, 0, 0.5, 1, 7], boundaries=[0, 1, 2.5])
each("CheckNumerics CheckNumericsV2", floats(2), message="here")
each("CheckNumerics CheckNumericsV2", [1, math.nan], message="here", fails=True)

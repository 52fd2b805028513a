"""Linear algebra and signals."""

import numpy as np
from recording.cases import case, each
from recording.graph import op
from recording.oracle import computed
from recording.signatures import signature_only
from recording.tensors import floats, positives, tensor

SQUARE = tensor([[4, 1, -2], [0.5, 3, 1], [-1, 2, 5]], "float32")
DEFINITE = tensor([[4, 1, -2], [1, 3, 1], [-2, 1, 5]], "float32")

each("LogMatrixDeterminant Lu MatrixDeterminant MatrixInverse", np.stack([SQUARE, SQUARE[::-1]]))
each("MatrixDeterminant MatrixInverse MatrixLogarithm", floats(2, 2, dtype="complex64"), within=1e-4)
each("MatrixExponential MatrixSquareRoot", SQUARE, within=1e-4)
each("MatrixInverse", [[1.0, 2], [2, 4]], fails=True)
each("Cholesky", DEFINITE)
case(op.CholeskyGrad(op.Cholesky(DEFINITE), floats(3, 3)))
each("MatrixSolve MatrixTriangularSolve", SQUARE, floats(3, 2))
each("BandedTriangularSolve", positives(2, 3), floats(3, 1))
each("MatrixSolveLs", floats(3, 2), floats(3, 1), 0.0, within=1e-4)
each("MatrixSolveLs", floats(2, 3), floats(2, 1), 0.5, within=1e-4)
each("TridiagonalSolve", floats(3, 4), floats(4, 1), within=1e-4)
each("TridiagonalMatMul", floats(1, 3), floats(1, 3), floats(1, 3), floats(3, 2))

# The sign of each vector of a decomposition is open, so its magnitudes are compared.
factors = op.Qr(floats(3, 2))
case(op.Abs(factors[0]), op.Abs(factors[1]), within=1e-4)
factors = op.Svd(floats(3, 2))
case(factors[0], op.Abs(factors[1]), op.Abs(factors[2]), within=1e-4)
factors = op.SelfAdjointEigV2(DEFINITE)
case(factors[0], op.Abs(factors[1]), within=1e-4)
factors = op.Eig(SQUARE, Tout="complex64")
case(factors[0], op.ComplexAbs(factors[1]), within=1e-4)
# The outputs that these flags turn off hold anything.
case(op.Svd(floats(2, 3), compute_uv=False)[0])
case(op.SelfAdjointEigV2(DEFINITE, compute_v=False)[0])
case(op.Eig(SQUARE.astype("float64"), Tout="complex128", compute_v=False)[0])

each("FFT IFFT", floats(2, 3, dtype="complex64"))
each("FFT", floats(4, dtype="complex128"))
each("FFT2D IFFT2D", floats(2, 3, dtype="complex64"))
each("FFT3D IFFT3D", floats(2, 2, 2, dtype="complex64"))
for suffix, lengths in (("", [5]), ("2D", [2, 4]), ("3D", [2, 2, 2])):
    for real, pair in (("float32", "complex64"), ("float64", "complex128")):
        signal = floats(*lengths, dtype=real)
        spectrum = op[f"RFFT{suffix}"](signal, lengths, Tcomplex=pair)
        case(spectrum, op[f"IRFFT{suffix}"](spectrum, lengths, Treal=real))
# TensorFlow has no CPU kernel for these.
signature_only("FFTND IFFTND IRFFTND RFFTND")
each("RFFT", floats(6), [4])

each("AudioSpectrogram", floats(9, 1), window_size=4, stride=2)
attrs = {"upper_frequency_limit": 3000, "lower_frequency_limit": 100, "filterbank_channel_count": 4}
each("Mfcc", positives(1, 1, 17), 8000, dct_coefficient_count=3, **attrs, within=1e-4)
sound = op.EncodeWav(floats(3, 2, low=-1, high=1), 8000)
case(sound, op.DecodeWav(sound))
each("DecodeWav", computed(sound)[0], desired_channels=3, desired_samples=4)

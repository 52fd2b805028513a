#ifndef RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_
#define RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterLinalgFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Ops on matrices that are stored as a few diagonals.
void RegisterBandKernels(KernelRegistry& kernels);

// What Gaussian elimination gives: triangular factors, solutions and determinants.
void RegisterEliminationKernels(KernelRegistry& kernels);

// The decompositions into orthogonal factors, and least squares.
void RegisterOrthogonalKernels(KernelRegistry& kernels);

// What the Schur form gives: the eigenvectors and functions of any square matrix.
void RegisterSchurKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_FAMILY_H_

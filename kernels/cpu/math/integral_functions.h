#ifndef RUNNEL_KERNELS_CPU_MATH_INTEGRAL_FUNCTIONS_H_
#define RUNNEL_KERNELS_CPU_MATH_INTEGRAL_FUNCTIONS_H_

namespace runnel {

// The special functions that Eigen lacks, to nearly full precision. Each is NaN outside its domain.

// exp(-x^2) times the integral of exp(t^2) from 0 to x.
double Dawson(double x);
// Ei(x), for x >= 0.
double ExponentialIntegral(double x);
// The integrals of cos(pi t^2 / 2) and sin(pi t^2 / 2) from 0 to x.
double FresnelCosine(double x);
double FresnelSine(double x);
// The integral of log(t) / (1 - t) from 1 to x >= 0.
double Spence(double x);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_INTEGRAL_FUNCTIONS_H_

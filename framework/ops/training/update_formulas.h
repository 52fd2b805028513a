#ifndef RUNNEL_FRAMEWORK_OPS_TRAINING_UPDATE_FORMULAS_H_
#define RUNNEL_FRAMEWORK_OPS_TRAINING_UPDATE_FORMULAS_H_

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <tuple>
#include <utility>

#include "framework/ops/training/optimizer.h"

// What each optimizer does to one element. A formula takes the inputs of the dense op, in order,
// and then the op's flag. It is written for real and complex numbers, and for any type that has the
// same arithmetic, such as the compiler's arrays.
namespace runnel::update {

template <std::floating_point T>
T Sqrt(T x) {
  return std::sqrt(x);
}
template <std::floating_point T>
T Exp(T x) {
  return std::exp(x);
}
template <std::floating_point T>
T Abs(T x) {
  return std::abs(x);
}
template <std::floating_point T>
T Max(T x, T y) {
  return std::max(x, y);
}
template <std::floating_point T>
T Select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}
template <std::floating_point T>
T Sign(T x) {
  return x > 0 ? 1 : x < 0 ? -1 : x;
}
template <std::floating_point T>
T Power(T x, T y) {
  return y == T(0.5) ? std::sqrt(x) : std::pow(x, y);
}
template <std::floating_point T>
T ZeroLike(T /*x*/) {
  return 0;
}
template <typename T>
std::complex<T> Sqrt(std::complex<T> x) {
  return std::sqrt(x);
}
template <typename T>
std::complex<T> operator-(int x, std::complex<T> y) {
  return static_cast<T>(x) - y;
}

// Moves an exponential average towards `sample`.
template <typename V>
void Track(V& average, V sample, V decay) {
  average = average + (sample - average) * (1 - decay);
}

// Moves `x` towards zero by `amount`, if `l1` asks for any.
template <typename V>
V Shrink(V x, V l1, V amount) {
  return Select(l1 > 0, Sign(x) * Max(Abs(x) - amount, ZeroLike(x)), x);
}

template <typename V>
void Proximal(V& var, V rate, V l1, V l2, V grad) {
  var = Shrink(var - grad * rate, l1, rate * l1) / (1 + l2 * rate);
}

template <typename V>
V AdamRate(V lr, V beta1_power, V beta2_power) {
  return lr * Sqrt(1 - beta2_power) / (1 - beta1_power);
}

// `pull` is the gradient with any shrinkage. If `is_scaled`, `linear` is kept multiplied by `lr`.
template <typename V>
void Ftrl(V& var, V& accum, V& linear, V grad, V pull, V lr, V l1, V l2, V power, bool is_scaled) {
  const V before = Power(accum, -power);
  accum = accum + grad * grad;
  const V after = Power(accum, -power), bound = is_scaled ? l1 * lr : l1;
  linear = linear +
           (is_scaled ? pull * lr - (after - before) * var : pull - (after - before) / lr * var);
  const V quadratic = is_scaled ? after + 2 * l2 * lr : after / lr + 2 * l2;
  var = Select(Abs(linear) > bound, (bound * Sign(linear) - linear) / quadratic, ZeroLike(var));
}

template <typename Formula>
struct Update {
  Optimizer optimizer;
  Formula formula;
};
template <typename Formula>
Update(Optimizer, Formula) -> Update<Formula>;

using enum Optimizer::Trait;

inline constexpr std::tuple kUpdates = {
    Update{{"GradientDescent", "var", "alpha delta", kComplex},
           [](auto& var, auto rate, auto grad, bool) { var = var - grad * rate; }},
    Update{{"ProximalGradientDescent", "var", "alpha l1 l2 delta", kSparse | kWideOnly | kFullRows},
           [](auto& var, auto rate, auto l1, auto l2, auto grad, bool) {
             Proximal(var, rate, l1, l2, grad);
           }},
    Update{{"Momentum", "var accum", "lr grad momentum", kSparse | kComplex, kNesterovFlag},
           [](auto& var, auto& accum, auto lr, auto grad, auto momentum, bool nesterov) {
             accum = accum * momentum + grad;
             var = var - (nesterov ? grad * lr + accum * momentum * lr : accum * lr);
           }},
    Update{{"KerasMomentum", "var accum", "lr grad momentum", kSparse | kComplex | kResourceOnly,
            kNesterovFlag},
           [](auto& var, auto& accum, auto lr, auto grad, auto momentum, bool nesterov) {
             accum = accum * momentum - grad * lr;
             var = var + (nesterov ? accum * momentum - grad * lr : accum);
           }},
    Update{{"Adagrad", "var accum", "lr grad", kSparse | kComplex | kFullRows, kSlotsFlag},
           [](auto& var, auto& accum, auto lr, auto grad, bool updates_slots) {
             if (updates_slots) accum = accum + grad * grad;
             var = var - grad * lr / Sqrt(accum);
           }},
    Update{
        {"AdagradV2", "var accum", "lr epsilon grad", kSparse | kComplex | kFullRows, kSlotsFlag},
        [](auto& var, auto& accum, auto lr, auto epsilon, auto grad, bool updates_slots) {
          if (updates_slots) accum = accum + grad * grad;
          var = var - grad * lr / (Sqrt(accum) + epsilon);
        }},
    Update{{"ProximalAdagrad", "var accum", "lr l1 l2 grad",
            kSparse | kWideOnly | kFullRows | kChecksSigns},
           [](auto& var, auto& accum, auto lr, auto l1, auto l2, auto grad, bool) {
             accum = accum + grad * grad;
             Proximal(var, lr / Sqrt(accum), l1, l2, grad);
           }},
    Update{{"AdagradDA", "var gradient_accumulator gradient_squared_accumulator",
            "grad lr l1 l2 global_step", kSparse | kWideOnly | kFullRows},
           [](auto& var, auto& sum, auto& squares, auto grad, auto lr, auto l1, auto l2, auto step,
              bool) {
             sum = sum + grad;
             squares = squares + grad * grad;
             var = -lr * Shrink(sum, l1, step * l1) / (l2 * (step * lr) + Sqrt(squares));
           }},
    Update{{"Adadelta", "var accum accum_update", "lr rho epsilon grad", kSparse | kComplex},
           [](auto& var, auto& squares, auto& steps, auto lr, auto rho, auto epsilon, auto grad,
              bool) {
             squares = squares * rho + grad * grad * (1 - rho);
             const auto step = Sqrt(steps + epsilon) / Sqrt(squares + epsilon) * grad;
             var = var - step * lr;
             steps = steps * rho + step * step * (1 - rho);
           }},
    Update{{"RMSProp", "var ms mom", "lr rho momentum epsilon grad", kSparse | kComplex},
           [](auto& var, auto& ms, auto& mom, auto lr, auto rho, auto momentum, auto epsilon,
              auto grad, bool) {
             Track(ms, grad * grad, rho);
             mom = mom * momentum + grad * lr / Sqrt(ms + epsilon);
             var = var - mom;
           }},
    Update{{"CenteredRMSProp", "var mg ms mom", "lr rho momentum epsilon grad", kSparse | kComplex},
           [](auto& var, auto& mg, auto& ms, auto& mom, auto lr, auto rho, auto momentum,
              auto epsilon, auto grad, bool) {
             Track(ms, grad * grad, rho);
             Track(mg, grad, rho);
             mom = mom * momentum + grad * lr / Sqrt(ms - mg * mg + epsilon);
             var = var - mom;
           }},
    Update{{"Adam", "var m v", "beta1_power beta2_power lr beta1 beta2 epsilon grad", kComplex,
            kNesterovFlag},
           [](auto& var, auto& m, auto& v, auto beta1_power, auto beta2_power, auto lr, auto beta1,
              auto beta2, auto epsilon, auto grad, bool nesterov) {
             Track(m, grad, beta1);
             Track(v, grad * grad, beta2);
             const auto direction = nesterov ? grad * (1 - beta1) + beta1 * m : m;
             var = var - direction * AdamRate(lr, beta1_power, beta2_power) / (Sqrt(v) + epsilon);
           }},
    Update{{"AdamWithAmsgrad", "var m v vhat",
            "beta1_power beta2_power lr beta1 beta2 epsilon grad", kResourceOnly},
           [](auto& var, auto& m, auto& v, auto& peak, auto beta1_power, auto beta2_power, auto lr,
              auto beta1, auto beta2, auto epsilon, auto grad, bool) {
             Track(m, grad, beta1);
             Track(v, grad * grad, beta2);
             peak = Max(peak, v);
             var = var - m * AdamRate(lr, beta1_power, beta2_power) / (Sqrt(peak) + epsilon);
           }},
    Update{{"AdaMax", "var m v", "beta1_power lr beta1 beta2 epsilon grad"},
           [](auto& var, auto& m, auto& v, auto beta1_power, auto lr, auto beta1, auto beta2,
              auto epsilon, auto grad, bool) {
             Track(m, grad, beta1);
             v = Max(beta2 * v, Abs(grad));
             var = var - lr / (1 - beta1_power) * (m / (v + epsilon));
           }},
    Update{
        {"Ftrl", "var accum linear", "grad lr l1 l2 lr_power", kSparse | kFullRows | kChecksSigns,
         kScaledFlag},
        [](auto& var, auto& accum, auto& linear, auto grad, auto lr, auto l1, auto l2, auto power,
           bool is_scaled) { Ftrl(var, accum, linear, grad, grad, lr, l1, l2, power, is_scaled); }},
    Update{{"FtrlV2", "var accum linear", "grad lr l1 l2 l2_shrinkage lr_power",
            kSparse | kFullRows | kChecksSigns, kScaledFlag},
           [](auto& var, auto& accum, auto& linear, auto grad, auto lr, auto l1, auto l2,
              auto shrinkage, auto power, bool is_scaled) {
             Ftrl(var, accum, linear, grad, grad + 2 * shrinkage * var, lr, l1, l2, power,
                  is_scaled);
           }},
    Update{{"AddSign", "var m", "lr alpha sign_decay beta grad"},
           [](auto& var, auto& m, auto lr, auto alpha, auto decay, auto beta, auto grad, bool) {
             m = m * beta + grad * (1 - beta);
             var = var - lr * (alpha + decay * Sign(grad) * Sign(m)) * grad;
           }},
    Update{{"PowerSign", "var m", "lr logbase sign_decay beta grad"},
           [](auto& var, auto& m, auto lr, auto log_base, auto decay, auto beta, auto grad, bool) {
             m = m * beta + grad * (1 - beta);
             var = var - lr * Exp(log_base * decay * Sign(grad) * Sign(m)) * grad;
           }},
};

// Calls `visit.template operator()<kIndex>()` for the index of each optimizer.
template <size_t kIndex = 0, typename Visitor>
void ForEachOptimizer(Visitor visit) {
  if constexpr (kIndex < std::tuple_size_v<decltype(kUpdates)>) {
    visit.template operator()<kIndex>();
    ForEachOptimizer<kIndex + 1>(visit);
  }
}

template <size_t kIndex>
inline constexpr Optimizer kOptimizer = std::get<kIndex>(kUpdates).optimizer;

// Updates the variables among `inputs`, which are those of the dense op.
template <size_t kIndex, typename Inputs>
void Apply(Inputs& inputs, bool flag) {
  [&]<size_t... kInput>(std::index_sequence<kInput...>) {
    std::get<kIndex>(kUpdates).formula(inputs[kInput]..., flag);
  }(std::make_index_sequence<kOptimizer<kIndex>.inputs()>());
}

}  // namespace runnel::update

#endif  // RUNNEL_FRAMEWORK_OPS_TRAINING_UPDATE_FORMULAS_H_

#ifndef RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_
#define RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "framework/kernel_registry.h"

namespace runnel {

// oneDNN's kernels for pooling, and for the activations: Relu, Relu6, LeakyRelu, Elu, Tanh,
// Sigmoid, GELU and Swish. Each hands an input to its twin among `twins` if that has fewer than
// `least_size` elements, or holds a NaN or infinity, which oneDNN would not keep.
void RegisterOneDnnPooling(std::initializer_list<std::string_view> ops, KernelRegistry& kernels,
                           const KernelRegistry& twins, int64_t least_size);
void RegisterOneDnnActivations(KernelRegistry& kernels, const KernelRegistry& twins,
                               int64_t least_size);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_

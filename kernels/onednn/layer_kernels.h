#ifndef RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_
#define RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "framework/execution/kernel_registry.h"
#include "kernels/onednn/runtime.h"

namespace runnel {

// The activations that oneDNN has, by their names in an epilogue.
std::vector<std::string_view> OneDnnActivations();
// `name` is one of those, and `alpha` is LeakyRelu's. It throws if oneDNN declines the layout.
dnnl::primitive_desc DescribeOneDnnActivation(std::string_view name, float alpha,
                                              const dnnl::memory::desc& layout);

// These register oneDNN's float32 kernels. Each kernel hands an input to Runnel's own kernel in
// `own_kernels` if the input has fewer than `least_size` elements, or holds a NaN or infinity,
// which oneDNN would not keep. The text of `name` must outlive the registry.
void RegisterOneDnnPooling(std::initializer_list<std::string_view> ops, KernelRegistry& kernels,
                           const KernelRegistry& own_kernels, int64_t least_size);
void RegisterOneDnnActivation(std::string_view name, KernelRegistry& kernels,
                              const KernelRegistry& own_kernels, int64_t least_size);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_LAYER_KERNELS_H_

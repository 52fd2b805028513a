load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "layer_kernels",
    srcs = ["layer_kernels.cc"],
    hdrs = ["layer_kernels.h"],
    deps = [
        ":runtime",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:epilogue_ops",
        "//kernels/cpu/simd:dispatch",
    ],
)

cc_library(
    name = "onednn_device",
    srcs = ["onednn_device.cc"],
    hdrs = ["onednn_device.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        ":layer_kernels",
        ":onednn_engine",
        ":runtime",
        "//framework/execution:device",
        "//kernels/cpu:contraction_kernels",
        "//kernels/cpu/contraction:depthwise_convolution",
        "//kernels/cpu/contraction:narrow_contraction",
        "//kernels/cpu/contraction:winograd_convolution",
        "//kernels/cpu/simd:dispatch",
    ],
)

cc_test(
    name = "onednn_device_test",
    size = "small",
    srcs = ["onednn_device_test.cc"],
    deps = [
        ":onednn_device",
        ":onednn_engine",
        "//common_runtime/threads:thread_pool",
        "//kernels/cpu/contraction:narrow_contraction",
        "//kernels/cpu/simd:dispatch",
        "//testing:contraction_problem",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "onednn_engine",
    srcs = ["onednn_engine.cc"],
    hdrs = ["onednn_engine.h"],
    deps = [
        ":runtime",
        "//framework/base:errors",
        "//kernels/contraction",
        "//kernels/cpu:elementwise_kernels",
    ],
)

cc_library(
    name = "runtime",
    srcs = ["runtime.cc"],
    hdrs = ["runtime.h"],
    deps = [
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/ops:window",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_onednn",
    ],
)

cc_binary(
    name = "kernels_benchmark",
    testonly = True,
    srcs = ["kernels_benchmark.cc"],
    deps = [
        ":onednn_device",
        ":runtime",
        "//common_runtime/threads:thread_pool",
        "//framework/graph:graph_builder",
        "//framework/ops:standard_ops",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_benchmark//:benchmark",
        "@runnel_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "activations_benchmark",
    testonly = True,
    srcs = ["activations_benchmark.cc"],
    deps = [
        ":layer_kernels",
        ":onednn_device",
        ":runtime",
        "//common_runtime/threads:thread_pool",
        "//compiler/jit",
        "//kernels/cpu/simd:dispatch",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_benchmark//:benchmark",
    ],
)

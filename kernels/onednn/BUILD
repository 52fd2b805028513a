load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "layer_kernels",
    srcs = ["layer_kernels.cc"],
    hdrs = ["layer_kernels.h"],
    visibility = ["//tools/bench:__pkg__"],
    deps = [
        ":runtime",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:epilogue_ops",
        "//framework/platform:dispatch",
    ],
)

cc_library(
    name = "onednn_device",
    srcs = ["onednn_device.cc"],
    hdrs = ["onednn_device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":layer_kernels",
        ":onednn_engine",
        ":runtime",
        "//framework/execution:device",
        "//framework/platform:dispatch",
        "//kernels/cpu:contraction_kernels",
        "//kernels/cpu/contraction:depthwise_convolution",
        "//kernels/cpu/contraction:narrow_contraction",
        "//kernels/cpu/contraction:winograd_convolution",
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
        "//framework/platform:dispatch",
        "//kernels/cpu/contraction:narrow_contraction",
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
    target_compatible_with = ["@platforms//cpu:x86_64"],
    visibility = ["//tools/bench:__pkg__"],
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

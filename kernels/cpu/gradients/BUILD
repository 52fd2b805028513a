load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "convolution_gradient_kernels.cc",
        "family.cc",
        "loop_gradient_kernels.cc",
        "shape_gradient_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/graph:shape_context",
        "//framework/ops:convolution_ops",
        "//framework/ops:variable_ops",
        "//framework/platform:dispatch",
        "//framework/tensor:variant",
        "//kernels/common:elements",
        "//kernels/common:list_access",
        "//kernels/common:tensor_array",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu:variant_math_kernels",
        "//kernels/cpu/contraction:native_engine",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "gradients_test",
    size = "small",
    srcs = ["gradients_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:gradient_check",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

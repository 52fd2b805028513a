load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":convolution_gradient_kernels",
        ":loop_gradient_kernels",
        ":shape_gradient_kernels",
    ],
)

cc_library(
    name = "convolution_gradient_kernels",
    srcs = ["convolution_gradient_kernels.cc"],
    hdrs = ["convolution_gradient_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework/ops:convolution_ops",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu/contraction:native_engine",
        "//kernels/cpu/simd:dispatch",
    ],
)

cc_library(
    name = "loop_gradient_kernels",
    srcs = ["loop_gradient_kernels.cc"],
    hdrs = ["loop_gradient_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:variant",
        "//framework/ops:variable_ops",
        "//kernels/common:elements",
        "//kernels/common:list_access",
        "//kernels/common:tensor_array",
        "//kernels/cpu:variant_math_kernels",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "shape_gradient_kernels",
    srcs = ["shape_gradient_kernels.cc"],
    hdrs = ["shape_gradient_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:shape_context",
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

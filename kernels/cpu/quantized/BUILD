load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "convolve",
    srcs = ["convolve.cc"],
    hdrs = ["convolve.h"],
    deps = [
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel",
        "//framework/ops/quantized:integer_convolution",
        "//kernels/cpu/contraction:integer_gemm",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "family",
    srcs = [
        "arithmetic_kernels.cc",
        "family.cc",
        "image_kernels.cc",
        "quantize_kernels.cc",
        "uniform_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":convolve",
        ":level_loops",
        ":level_range",
        "//framework/base:errors",
        "//framework/ops/quantized:integer_convolution",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu/contraction:integer_gemm",
        "//kernels/cpu/image:pool_cells",
        "//kernels/cpu/simd:binary_loops",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//framework/ops:standard_ops",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "level_loops",
    srcs = ["level_loops.cc"],
    hdrs = ["level_loops.h"],
    deps = [
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:axis_plan",
    ],
)

cc_library(
    name = "level_range",
    srcs = ["level_range.cc"],
    hdrs = ["level_range.h"],
    deps = [
        ":level_loops",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/ops/math:levels",
        "@runnel_absl//absl/status",
    ],
)

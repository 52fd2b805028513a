load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "bitwise_kernels.cc",
        "complex_kernels.cc",
        "dequantize_kernel.cc",
        "family.cc",
        "formula_kernels.h",
        "quantization_kernels.cc",
        "special_kernels.cc",
        "vector_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":integral_functions",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/ops:axis_plan",
        "//framework/ops/math:levels",
        "//framework/platform:dispatch",
        "//kernels/cpu:elementwise_kernels",
        "//kernels/cpu:native_types",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/math:complex",
        "@runnel_eigen",
    ],
)

cc_library(
    name = "integral_functions",
    srcs = ["integral_functions.cc"],
    hdrs = ["integral_functions.h"],
)

cc_test(
    name = "math_test",
    size = "small",
    srcs = ["math_test.cc"],
    deps = [
        ":integral_functions",
        "//testing:call_op",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

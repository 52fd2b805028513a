load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "attention_loops",
    srcs = ["attention_loops.cc"],
    hdrs = ["attention_loops.h"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/platform:dot_products",
        "//framework/platform:fused_multiply_add",
        "//kernels/math:narrow_floats",
    ],
)

cc_test(
    name = "attention_test",
    size = "small",
    srcs = ["attention_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//kernels/cpu:precision_device",
        "//kernels/cpu/contraction:narrow_contraction",
        "//testing:attention_graphs",
        "//testing:each_isa",
        "//testing:step_counter",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":fused_plan",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:fused_calls",
        "//kernels/fusion:fused_call_kernel",
    ],
)

cc_library(
    name = "fused_plan",
    srcs = [
        "attention.cc",
        "normalization.cc",
    ],
    hdrs = ["fused_plan.h"],
    deps = [
        ":attention_loops",
        ":tile_program",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:buffer_pool",
        "//framework/ops:precision",
        "//kernels/fusion:attention_form",
        "//kernels/fusion:expression",
        "//kernels/fusion:grid",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "normalization_test",
    size = "small",
    srcs = ["normalization_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//testing:step_counter",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "tile_program",
    srcs = [
        "tile_compiler.cc",
        "tile_program.cc",
    ],
    hdrs = ["tile_program.h"],
    deps = [
        "//framework/tensor:narrow_float",
        "//kernels/cpu:cast_kernel",
        "//kernels/cpu:elementwise_kernels",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/cpu/simd:reduce_loops",
        "//kernels/cpu/simd:unary_loops",
        "//kernels/fusion:grid",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

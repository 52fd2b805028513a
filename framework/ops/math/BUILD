load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "complex_ops.cc",
        "family.cc",
        "function_ops.cc",
        "quantization_ops.cc",
        "vector_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:axis_plan",
        "//framework/ops:elementwise_ops",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "levels",
    srcs = ["levels.cc"],
    hdrs = ["levels.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/cpu/math:__pkg__",
        "//kernels/cpu/quantized:__pkg__",
    ],
    deps = ["//framework/tensor:data_type"],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":complex_ops",
        ":function_ops",
        ":quantization_ops",
        ":vector_ops",
    ],
)

cc_library(
    name = "complex_ops",
    srcs = ["complex_ops.cc"],
    hdrs = ["complex_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:elementwise_ops",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "function_ops",
    srcs = ["function_ops.cc"],
    hdrs = ["function_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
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
    deps = ["//framework:data_type"],
)

cc_library(
    name = "quantization_ops",
    srcs = ["quantization_ops.cc"],
    hdrs = ["quantization_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:axis_plan",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "vector_ops",
    srcs = ["vector_ops.cc"],
    hdrs = ["vector_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "ranged_ops.cc",
        "uniform_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":integer_convolution",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:axis_plan",
        "//framework/ops:broadcast_plan",
        "//framework/ops/image:operands",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "integer_convolution",
    hdrs = ["integer_convolution.h"],
    visibility = [
        "//common_runtime/legalize:__pkg__",
        "//kernels/cpu/quantized:__pkg__",
    ],
    deps = ["//framework/ops:window"],
)

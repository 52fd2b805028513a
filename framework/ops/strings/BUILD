load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "string_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":token_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:broadcast_plan",
    ],
)

cc_library(
    name = "token_ops",
    srcs = ["token_ops.cc"],
    hdrs = ["token_ops.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
    ],
)

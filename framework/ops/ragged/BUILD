load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [":ragged_ops"],
)

cc_library(
    name = "ragged_ops",
    srcs = ["ragged_ops.cc"],
    hdrs = ["ragged_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops/sparse:operand",
    ],
)

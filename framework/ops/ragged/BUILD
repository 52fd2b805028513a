load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "ragged_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops/sparse:operand",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "alias_ops.cc",
        "diagonal_ops.cc",
        "family.cc",
        "logging_ops.cc",
        "permutation_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:block_copy",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "layered_copy",
    hdrs = ["layered_copy.h"],
    visibility = [
        "//compiler/lowering:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
)

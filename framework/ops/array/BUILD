load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":alias_ops",
        ":diagonal_ops",
        ":logging_ops",
        ":permutation_ops",
    ],
)

cc_library(
    name = "alias_ops",
    srcs = ["alias_ops.cc"],
    hdrs = ["alias_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "diagonal_ops",
    srcs = ["diagonal_ops.cc"],
    hdrs = ["diagonal_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:block_copy",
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

cc_library(
    name = "logging_ops",
    srcs = ["logging_ops.cc"],
    hdrs = ["logging_ops.h"],
    deps = [
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "permutation_ops",
    srcs = ["permutation_ops.cc"],
    hdrs = ["permutation_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:block_copy",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "decode_ops.cc",
        "family.cc",
        "legacy_example_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":example_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "example_ops",
    srcs = ["example_ops.cc"],
    hdrs = ["example_ops.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
    ],
)

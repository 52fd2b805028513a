load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":decode_ops",
        ":example_ops",
        ":legacy_example_ops",
    ],
)

cc_library(
    name = "decode_ops",
    srcs = ["decode_ops.cc"],
    hdrs = ["decode_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "example_ops",
    srcs = ["example_ops.cc"],
    hdrs = ["example_ops.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "legacy_example_ops",
    srcs = ["legacy_example_ops.cc"],
    hdrs = ["legacy_example_ops.h"],
    deps = [
        "//framework:graph_builder",
        "//framework:op_def",
        "@runnel_absl//absl/strings",
    ],
)

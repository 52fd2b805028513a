load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "ctc_ops.cc",
        "family.cc",
        "gru_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":lstm_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:shape_pattern",
        "//framework/ops:typed_compositions",
        "//framework/ops/gradients:term",
    ],
)

cc_library(
    name = "lstm_ops",
    srcs = ["lstm_ops.cc"],
    hdrs = ["lstm_ops.h"],
    visibility = ["//kernels/cpu/sequence:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:shape_pattern",
        "//framework/ops/gradients:term",
        "@runnel_absl//absl/strings",
    ],
)

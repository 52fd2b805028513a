load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "ctc_ops",
    srcs = ["ctc_ops.cc"],
    hdrs = ["ctc_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:shape_pattern",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":ctc_ops",
        ":gru_ops",
        ":lstm_ops",
        "//framework:op_def",
    ],
)

cc_library(
    name = "gru_ops",
    srcs = ["gru_ops.cc"],
    hdrs = ["gru_ops.h"],
    deps = [
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework/ops:shape_pattern",
        "//framework/ops/gradients:term",
    ],
)

cc_library(
    name = "lstm_ops",
    srcs = ["lstm_ops.cc"],
    hdrs = ["lstm_ops.h"],
    visibility = ["//kernels/cpu/sequence:__pkg__"],
    deps = [
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:shape_pattern",
        "//framework/ops/gradients:term",
        "@runnel_absl//absl/strings",
    ],
)

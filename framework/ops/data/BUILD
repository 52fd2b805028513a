load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "dataset_ops.cc",
        "family.cc",
        "iterator_ops.cc",
        "queue_ops.cc",
        "summary_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":queue_steps",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:named_resources",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "queue_steps",
    hdrs = ["queue_steps.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
)

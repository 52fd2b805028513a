load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "count_ops.cc",
        "family.cc",
        "order_ops.cc",
        "unique_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":segment_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:axis_plan",
        "//framework/ops/sparse:operand",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "segment_ops",
    srcs = ["segment_ops.cc"],
    hdrs = ["segment_ops.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:indexing_ops",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

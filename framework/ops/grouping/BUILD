load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":count_ops",
        ":order_ops",
        ":segment_ops",
        ":unique_ops",
    ],
)

cc_library(
    name = "count_ops",
    srcs = ["count_ops.cc"],
    hdrs = ["count_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops/sparse:operand",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "order_ops",
    srcs = ["order_ops.cc"],
    hdrs = ["order_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:axis_plan",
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
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework:tensor",
        "//framework/ops:indexing_ops",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "unique_ops",
    srcs = ["unique_ops.cc"],
    hdrs = ["unique_ops.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

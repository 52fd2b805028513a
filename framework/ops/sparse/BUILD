load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "layout_ops.cc",
        "serialization_ops.cc",
        "set_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":arithmetic_ops",
        ":cross_ops",
        ":operand",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "arithmetic_ops",
    srcs = ["arithmetic_ops.cc"],
    hdrs = ["arithmetic_ops.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":operand",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:typed_compositions",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "cross_ops",
    srcs = ["cross_ops.cc"],
    hdrs = ["cross_ops.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":operand",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "operand",
    srcs = ["operand.cc"],
    hdrs = ["operand.h"],
    visibility = [
        "//framework/ops/grouping:__pkg__",
        "//framework/ops/ragged:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":arithmetic_ops",
        ":cross_ops",
        ":layout_ops",
        ":serialization_ops",
        ":set_ops",
    ],
)

cc_library(
    name = "arithmetic_ops",
    srcs = ["arithmetic_ops.cc"],
    hdrs = ["arithmetic_ops.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":operand",
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape",
        "//framework:shape_context",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "cross_ops",
    srcs = ["cross_ops.cc"],
    hdrs = ["cross_ops.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":operand",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "layout_ops",
    srcs = ["layout_ops.cc"],
    hdrs = ["layout_ops.h"],
    deps = [
        ":operand",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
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
        "//framework:errors",
        "//framework:shape",
        "//framework:shape_context",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "set_ops",
    srcs = ["set_ops.cc"],
    hdrs = ["set_ops.h"],
    deps = [
        ":operand",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "serialization_ops",
    srcs = ["serialization_ops.cc"],
    hdrs = ["serialization_ops.h"],
    deps = [
        ":operand",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

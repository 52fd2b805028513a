load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":codec_ops",
        ":color_ops",
        ":fractional_pool_ops",
        ":neighborhood_ops",
        ":pool_ops",
        ":resize_ops",
        ":suppression_ops",
        ":warp_ops",
    ],
)

cc_library(
    name = "codec_ops",
    srcs = ["codec_ops.cc"],
    hdrs = ["codec_ops.h"],
    deps = [
        ":operands",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "color_ops",
    srcs = ["color_ops.cc"],
    hdrs = ["color_ops.h"],
    deps = [
        ":operands",
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "fractional_pool_ops",
    srcs = ["fractional_pool_ops.cc"],
    hdrs = ["fractional_pool_ops.h"],
    deps = [
        ":compute_in",
        ":operands",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "neighborhood_ops",
    srcs = ["neighborhood_ops.cc"],
    hdrs = ["neighborhood_ops.h"],
    deps = [
        ":operands",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:window",
    ],
)

cc_library(
    name = "pool_ops",
    srcs = ["pool_ops.cc"],
    hdrs = ["pool_ops.h"],
    deps = [
        ":compute_in",
        ":operands",
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:window",
    ],
)

cc_library(
    name = "resize_ops",
    srcs = ["resize_ops.cc"],
    hdrs = ["resize_ops.h"],
    deps = [
        ":compute_in",
        ":operands",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "suppression_ops",
    srcs = ["suppression_ops.cc"],
    hdrs = ["suppression_ops.h"],
    deps = [
        ":operands",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "warp_ops",
    srcs = ["warp_ops.cc"],
    hdrs = ["warp_ops.h"],
    deps = [
        ":compute_in",
        ":operands",
        "//framework:errors",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "compute_in",
    srcs = ["compute_in.cc"],
    hdrs = ["compute_in.h"],
    deps = [
        "//framework:data_type",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    visibility = ["//framework/ops/quantized:__pkg__"],
    deps = [
        "//framework:errors",
        "//framework:shape_context",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
    ],
)

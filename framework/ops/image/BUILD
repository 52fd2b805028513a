load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "codec_ops.cc",
        "color_ops.cc",
        "compute_in.cc",
        "compute_in.h",
        "family.cc",
        "fractional_pool_ops.cc",
        "neighborhood_ops.cc",
        "pool_ops.cc",
        "resize_ops.cc",
        "suppression_ops.cc",
        "warp_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":operands",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:typed_compositions",
        "//framework/ops:window",
        "//framework/tensor:data_type",
    ],
)

cc_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    visibility = ["//framework/ops/quantized:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
    ],
)

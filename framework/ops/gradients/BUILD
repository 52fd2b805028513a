load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "elementwise_gradients.cc",
        "family.cc",
        "layer_gradients.cc",
        "loss_ops.cc",
        "quantization_gradients.cc",
        "shape_gradients.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":gradient_builder",
        ":term",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:shape_pattern",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "gradient_builder",
    srcs = ["gradient_builder.cc"],
    hdrs = ["gradient_builder.h"],
    visibility = [
        "//common_runtime/gradients:__pkg__",
        "//framework/ops/derivatives:__pkg__",
    ],
    deps = [
        ":term",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "term",
    srcs = ["term.cc"],
    hdrs = ["term.h"],
    visibility = ["//framework/ops/sequence:__pkg__"],
    deps = [
        "//framework/graph:graph_builder",
        "//framework/ops:typed_compositions",
    ],
)

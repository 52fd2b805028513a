load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":elementwise_gradients",
        ":layer_gradients",
        ":loss_ops",
        ":quantization_gradients",
        ":shape_gradients",
    ],
)

cc_library(
    name = "elementwise_gradients",
    srcs = ["elementwise_gradients.cc"],
    hdrs = ["elementwise_gradients.h"],
    deps = [
        ":term",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:shape_pattern",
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
        "//framework:graph_builder",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "layer_gradients",
    srcs = ["layer_gradients.cc"],
    hdrs = ["layer_gradients.h"],
    deps = [
        ":term",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:shape_pattern",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "loss_ops",
    srcs = ["loss_ops.cc"],
    hdrs = ["loss_ops.h"],
    deps = [
        ":gradient_builder",
        ":term",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:shape_pattern",
    ],
)

cc_library(
    name = "shape_gradients",
    srcs = ["shape_gradients.cc"],
    hdrs = ["shape_gradients.h"],
    deps = [
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "term",
    srcs = ["term.cc"],
    hdrs = ["term.h"],
    visibility = ["//framework/ops/sequence:__pkg__"],
    deps = [
        "//framework:graph_builder",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "quantization_gradients",
    srcs = ["quantization_gradients.cc"],
    hdrs = ["quantization_gradients.h"],
    deps = [
        ":term",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework/ops:shape_pattern",
        "@runnel_absl//absl/strings",
    ],
)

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
    deps = ["//framework:graph_builder"],
)

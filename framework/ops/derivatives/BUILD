load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "array.cc",
        "contraction.cc",
        "elementwise.cc",
        "family.cc",
        "layers.cc",
        "lists.cc",
        "reduction.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/ops:shape_pattern",
        "//framework/ops:typed_compositions",
        "//framework/ops/gradients:gradient_builder",
        "@runnel_absl//absl/strings",
    ],
)

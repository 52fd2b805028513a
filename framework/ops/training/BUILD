load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [":update_formulas"],
)

cc_library(
    name = "optimizer",
    srcs = ["optimizer.cc"],
    hdrs = ["optimizer.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "update_formulas",
    hdrs = ["update_formulas.h"],
    visibility = [
        "//compiler/lowering:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [":optimizer"],
)

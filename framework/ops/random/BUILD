load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "candidate_ops.cc",
        "choice_ops.cc",
        "distribution_ops.cc",
        "family.cc",
        "generator_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":seeding",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "seeding",
    srcs = ["seeding.cc"],
    hdrs = ["seeding.h"],
    visibility = [
        "//common_runtime/legalize:__pkg__",
        "//kernels/cpu/random:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

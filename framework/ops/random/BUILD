load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":candidate_ops",
        ":choice_ops",
        ":distribution_ops",
        ":generator_ops",
    ],
)

cc_library(
    name = "choice_ops",
    srcs = ["choice_ops.cc"],
    hdrs = ["choice_ops.h"],
    deps = [
        ":seeding",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "distribution_ops",
    srcs = ["distribution_ops.cc"],
    hdrs = ["distribution_ops.h"],
    deps = [
        ":seeding",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "generator_ops",
    srcs = ["generator_ops.cc"],
    hdrs = ["generator_ops.h"],
    deps = [
        ":seeding",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:shape_context",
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
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

cc_library(
    name = "candidate_ops",
    srcs = ["candidate_ops.cc"],
    hdrs = ["candidate_ops.h"],
    deps = [
        ":seeding",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
    ],
)

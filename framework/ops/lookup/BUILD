load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "table_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:named_resources",
        "@runnel_absl//absl/strings",
    ],
)

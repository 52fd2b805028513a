load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [":table_ops"],
)

cc_library(
    name = "table_ops",
    srcs = ["table_ops.cc"],
    hdrs = ["table_ops.h"],
    deps = [
        "//framework:op_def",
        "//framework:shape_context",
        "//framework/ops:named_resources",
        "@runnel_absl//absl/strings",
    ],
)

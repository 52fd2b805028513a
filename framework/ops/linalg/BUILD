load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "decomposition_ops.cc",
        "family.cc",
        "system_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":matrix_batch",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "matrix_batch",
    srcs = ["matrix_batch.cc"],
    hdrs = ["matrix_batch.h"],
    visibility = [
        "//framework/ops/xla:__pkg__",
        "//kernels/cpu/linalg:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:broadcast_plan",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "audio_ops.cc",
        "family.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":fourier_ops",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "fourier_ops",
    srcs = ["fourier_ops.cc"],
    hdrs = ["fourier_ops.h"],
    visibility = ["//kernels/cpu/signal:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:typed_compositions",
        "//framework/tensor:shape",
        "@runnel_absl//absl/strings",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
)

cc_library(
    name = "hashes",
    srcs = ["hashes.cc"],
    hdrs = ["hashes.h"],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "call",
    hdrs = ["call.h"],
    visibility = ["//compiler:__subpackages__"],
)

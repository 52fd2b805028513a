load("@rules_cc//cc:defs.bzl", "cc_library")

exports_files(
    ["runnel/aot.h"],
    visibility = ["//tools:__pkg__"],
)

# Public only because the targets of runnel_library use it.
cc_library(
    name = "runtime",
    hdrs = ["runnel/aot.h"],
    includes = ["."],
    linkopts = ["-lm"],
    visibility = ["//visibility:public"],
)

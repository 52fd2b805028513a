load("@rules_cc//cc:defs.bzl", "cc_library")

# These are public only because the targets of runnel_library use them.
package(default_visibility = ["//visibility:public"])

exports_files(["main.cc.in"])

cc_library(
    name = "trial",
    srcs = ["trial.cc"],
    hdrs = ["trial.h"],
    deps = [
        "//api/aot:runtime",
        "//api/cc:runnel",
    ],
)

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//tools/toolchain:pinned.bzl", "IS_MAIN_WORKSPACE")

# Only the shared library goes with any compiler and any Abseil. Sanitizers need the static one.
ENGINE = ["//api/c:c_api" if IS_MAIN_WORKSPACE else "//api/c:libtensorflow"]

cc_library(
    name = "runnel",
    srcs = glob(["runnel/internal/*.h"]),
    hdrs = ["runnel/runnel.h"],
    includes = ["."],
    visibility = ["//visibility:public"],
    deps = ["//api/c:headers"] + ENGINE,
)

cc_test(
    name = "runnel_test",
    size = "small",
    srcs = [
        "custom_op_test.cc",
        "model_test.cc",
    ],
    deps = [
        ":runnel",
        "//testing:expect",
        "//testing:model_files",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

filegroup(
    name = "header_files",
    srcs = glob(["runnel/**/*.h"]),
    visibility = ["//tools:__pkg__"],
)

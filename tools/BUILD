load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/dist:archive.bzl", "dist_archive")
load("//tools/toolchain:pinned.bzl", "pinned_binary")

cc_test(
    name = "environment_test",
    size = "small",
    srcs = ["environment_test.cc"],
    data = ["environment.sh"],
    deps = [
        "//testing:expect",
        "//testing:model_files",
        "//testing:shell",
        "@runnel_googletest//:gtest_main",
    ],
)

pinned_binary(
    name = "runnel",
    binary = "//tools/command:runnel",
    data = ["//tools/command:tensorflow_model_server"],
    visibility = ["//visibility:public"],
)

# This is public only for runnel_library, whose users should not have to build the server.
pinned_binary(
    name = "runnel_without_server",
    binary = "//tools/command:runnel",
    visibility = ["//visibility:public"],
)

dist_archive(
    name = "dist",
    out = "dist.tar.gz",
    visibility = ["//visibility:public"],
)

load("//tools/dist:archive.bzl", "dist_archive")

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

cc_binary(
    name = "runnel",
    srcs = ["//tools/command:main.c"],
    visibility = ["//visibility:public"],
    deps = ["//tools/command:command_line"],
)

dist_archive(
    name = "dist",
    out = "dist.tar.gz",
    visibility = ["//visibility:public"],
)

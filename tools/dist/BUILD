load("//api/c:shared_library.bzl", "shared_library")

package(default_visibility = ["//tools:__pkg__"])

exports_files(["pack"])

filegroup(
    name = "package_files",
    srcs = [
        "RunnelConfig.cmake",
        "tensorflow.pc",
    ],
)

shared_library(
    name = "library",
    more_exports = ["command.lds"],
    deps = [
        "//api/c:c_api",
        "//tools/command:command_line",
    ],
)

cc_binary(
    name = "runnel",
    srcs = [
        ":unbundled/libtensorflow.so.2",
        "//tools/command:command_line.h",
        "//tools/command:main.c",
    ],
)

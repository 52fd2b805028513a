load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//api/c:shared_library.bzl", "shared_library")
load("//tools/toolchain:pinned.bzl", "pinned_binary")
load(":archive.bzl", "program_files")

package(default_visibility = ["//tools:__pkg__"])

exports_files(["pack"])

filegroup(
    name = "package_files",
    srcs = [
        "RunnelConfig.cmake",
        "RunnelConfigVersion.cmake",
        "runnel.pc",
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

pinned_binary(
    name = "runnel",
    binary = ":command",
)

program_files(
    name = "server",
    binary = "//tools/command:tensorflow_model_server",
)

cc_binary(
    name = "command",
    srcs = [
        ":unbundled/libtensorflow.so.2",
        "//tools/command:command_line.h",
        "//tools/command:main.c",
    ],
)

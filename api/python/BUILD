load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//third_party:prebuilt.bzl", "when_cross_building")
load("//tools:version.bzl", "VERSION")
load(":wheel.bzl", "wheel")

wheel(
    name = "wheel",
    srcs = [":package"],
    archive = "//tools:dist",
    # The versions are those of each toolchain's glibc.
    platform_tag = when_cross_building("manylinux_2_34", "manylinux_2_28") + select({
        "@platforms//cpu:aarch64": "_aarch64",
        "//conditions:default": "_x86_64",
    }),
    # Compressing it takes a while, and no test needs it.
    tags = ["manual"],
    version = VERSION,
    visibility = ["//visibility:public"],
)

cc_binary(
    name = "zip",
    srcs = ["zip.cc"],
    deps = ["@runnel_miniz"],
)

filegroup(
    name = "package",
    srcs = glob(["runnel/*.py"]) + ["runnel/py.typed"],
)

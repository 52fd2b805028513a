load("//tools:version.bzl", "VERSION")

genrule(
    name = "wheel",
    srcs = [
        ":package",
        "//tools:dist",
    ],
    outs = ["runnel_runtime-%s-py3-none-manylinux_2_28_x86_64.whl" % VERSION],
    cmd = "$(location pack) $@ $(location :zip) $(location //tools:dist) $(locations :package)",
    # Compressing it takes a while, and no test needs it.
    tags = ["manual"],
    tools = [
        "pack",
        ":zip",
    ],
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

"""The relocatable archive."""

load("//tools:version.bzl", "VERSION")
load("//tools/toolchain:pinned.bzl", "pinned")

def _program_files_impl(ctx):
    return [DefaultInfo(files = ctx.attr.binary[0][DefaultInfo].default_runfiles.files)]

program_files = rule(
    doc = "A program, and every shared library that it may load.",
    implementation = _program_files_impl,
    attrs = {"binary": attr.label(cfg = pinned, mandatory = True)},
)

def dist_archive(name, out, **kwargs):
    """Packs the command, the server, the library, its headers, and the licences of all that they hold.

    Args:
      name: the target.
      out: the .tar.gz file.
      **kwargs: the target's other attributes.
    """
    native.genrule(
        name = name,
        srcs = [
            "//:LICENSE",
            "//api/aot:runnel/aot.h",
            "//api/c:header_files",
            "//api/cc:header_files",
            "//tools/dist:library",
            "//tools/dist:package_files",
            "//tools/dist:runnel",
            "//tools/dist:server",
            "//third_party:licences",
            "//third_party:owners",
        ],
        outs = [out],
        cmd = " ".join([
            "$(location //tools/dist:pack) $@",
            "$(location @runnel_toolchain//:packaging/patchelf)",
            "$(location @runnel_toolchain//:bin/llvm-strip)",
            "$(location //third_party:owners)",
            "$(location //:LICENSE)",
            "$(location //tools/dist:runnel)",
            VERSION,
            "'$(locations //tools/dist:server)'",
            "$(locations //tools/dist:library)",
            "$(locations //tools/dist:package_files)",
            "$(location //api/aot:runnel/aot.h)",
            "$(locations //api/c:header_files)",
            "$(locations //api/cc:header_files)",
        ]),
        tools = ["//tools/dist:pack", "@runnel_toolchain//:bin/llvm-strip", "@runnel_toolchain//:packaging/patchelf"],
        **kwargs
    )

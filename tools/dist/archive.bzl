"""The relocatable archive."""

load("//tools:version.bzl", "VERSION")

def dist_archive(name, out, **kwargs):
    """Packs the command, the library, its headers, and the licences of all that they hold.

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
            "//third_party/unicode:LICENSE",
            "//tools/dist:library",
            "//tools/dist:package_files",
            "//tools/dist:runnel",
            "@runnel_licences//:licences",
            "@runnel_licences//:owners",
        ],
        outs = [out],
        cmd = " ".join([
            "$(location //tools/dist:pack) $@",
            "$(location @runnel_toolchain//:packaging/patchelf)",
            "$(location @runnel_licences//:owners)",
            "$(location //:LICENSE)",
            "$(location //third_party/unicode:LICENSE)",
            "$(location //tools/dist:runnel)",
            VERSION,
            "$(locations //tools/dist:library)",
            "$(locations //tools/dist:package_files)",
            "$(location //api/aot:runnel/aot.h)",
            "$(locations //api/c:header_files)",
            "$(locations //api/cc:header_files)",
        ]),
        tools = ["//tools/dist:pack", "@runnel_toolchain//:packaging/patchelf"],
        **kwargs
    )

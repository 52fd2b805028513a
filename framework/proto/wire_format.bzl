"""Compiles a .proto file with Runnel's own Protobuf.

Bazel's built-in rules would use whichever one the main workspace calls @com_google_protobuf.
"""

load("@rules_cc//cc:defs.bzl", "cc_library")

def _protoc_paths(ctx):
    return [
        "--proto_path=" + (ctx.label.workspace_root or "."),
        "--proto_path=" + ctx.file._any.path.removesuffix("google/protobuf/any.proto"),
    ]

_PROTOC_ATTRS = {
    "_any": attr.label(default = "@runnel_protobuf//:include/google/protobuf/any.proto", allow_single_file = True),
    "_protoc": attr.label(default = "@runnel_protobuf//:bin/protoc", allow_single_file = True),
}

def _generate_impl(ctx):
    flavor = "" if ctx.attr.reflection else "lite:"
    ctx.actions.run(
        executable = ctx.file._protoc,
        arguments = _protoc_paths(ctx) + [
            "--cpp_out=%s%s/%s" % (flavor, ctx.bin_dir.path, ctx.label.workspace_root),
            ctx.file.src.path,
        ],
        inputs = ctx.files.imports + [ctx.file.src, ctx.file._any],
        outputs = ctx.outputs.outs,
        mnemonic = "Protoc",
    )

_generate = rule(
    implementation = _generate_impl,
    attrs = _PROTOC_ATTRS | {
        "imports": attr.label_list(allow_files = True),
        "outs": attr.output_list(),
        "reflection": attr.bool(),
        "src": attr.label(allow_single_file = True),
    },
)

def _schema_bytes_impl(ctx):
    ctx.actions.run_shell(
        command = 'set -o pipefail; "$@" | od -An -v -tu1 | sed "s/[0-9]\\+/&,/g" >' + ctx.outputs.out.path,
        arguments = [ctx.file._protoc.path, "--include_imports", "--descriptor_set_out=/dev/stdout"] +
                    _protoc_paths(ctx) + [src.path for src in ctx.files.srcs],
        inputs = ctx.files.srcs + [ctx.file._any, ctx.file._protoc],
        outputs = [ctx.outputs.out],
        mnemonic = "Protoc",
    )

schema_bytes = rule(
    doc = "Writes the FileDescriptorSet of `srcs` as the elements of a C array.",
    implementation = _schema_bytes_impl,
    attrs = _PROTOC_ATTRS | {"out": attr.output(), "srcs": attr.label_list(allow_files = True)},
)

def wire_format(name, imports = [], well_known = [], reflection = False, **kwargs):
    """Makes the cc_library NAME_cc_proto of NAME.proto.

    Args:
      name: the file's stem.
      imports: the names of the wire formats that it imports, directly or not.
      well_known: the stems of Protobuf's own files that it imports, but for any.proto.
      reflection: whether the messages register descriptors as the program starts. Only an executable may ask
        for that, since Protobuf aborts when a second copy of a library registers the same files.
      **kwargs: the library's other attributes.
    """
    _generate(
        name = name,
        src = name + ".proto",
        imports = [stem + ".proto" for stem in imports] +
                  ["@runnel_protobuf//:include/google/protobuf/%s.proto" % stem for stem in well_known],
        outs = [name + ".pb.cc", name + ".pb.h"],
        reflection = reflection,
    )
    cc_library(
        name = name + "_cc_proto",
        srcs = [name + ".pb.cc"],
        hdrs = [name + ".pb.h"],
        deps = [":%s_cc_proto" % stem for stem in imports] + ["@runnel_protobuf//:protobuf"],
        **kwargs
    )

"""Targets that need the CUDA Toolkit. Without --config=cuda, wildcards skip them."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common", "cc_library")

# Machine code for Ampere and Hopper, and PTX that the driver compiles for later chips.
_ARCHITECTURES = [
    "arch=compute_80,code=sm_80",
    "arch=compute_90,code=[sm_90,compute_90]",
]

_FLAGS = [
    "-std=c++20",
    "-O2",
    "--expt-relaxed-constexpr",
    # As on the CPU, denormals are zero, and an op rounds its own result.
    "--ftz=true",
    "--fmad=false",
    "--compress-mode=size",
    "--objdir-as-tempdir",
    "-Xcompiler=-fPIC,-fvisibility=hidden",
]

def _cuda_object_impl(ctx):
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    output = ctx.actions.declare_file(ctx.label.name + (".fatbin" if ctx.attr.is_device_only else ".pic.o"))
    args = ctx.actions.args()
    args.add_all(["--fatbin", "--relocatable-device-code=true"] if ctx.attr.is_device_only else ["-c"])
    args.add_all([ctx.file.src, "-o", output, "-ccbin", ctx.file._host_compiler] + _FLAGS)
    args.add("-frandom-seed=" + output.short_path)
    args.add_all(_ARCHITECTURES, before_each = "-gencode")
    args.add_all(context.quote_includes, format_each = "-I%s")
    ctx.actions.run(
        executable = ctx.file._nvcc,
        arguments = [args],
        inputs = depset([ctx.file.src, ctx.file._host_compiler] + ctx.files.hdrs, transitive = [context.headers]),
        outputs = [output],
        mnemonic = "CudaCompile",
        progress_message = "Compiling %{input} with nvcc",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

_cuda_object = rule(
    implementation = _cuda_object_impl,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = True),
        "is_device_only": attr.bool(),
        "src": attr.label(allow_single_file = [".cu"]),
        # nvcc's headers reject the Clang that builds everything else.
        "_host_compiler": attr.label(default = "@runnel_toolchain//:cuda/g++", allow_single_file = True),
        "_nvcc": attr.label(default = "@runnel_cuda//:bin/nvcc", allow_single_file = True),
    },
)

_NEEDS_CUDA = select({
    Label(":enabled"): [],
    "//conditions:default": [Label(":missing")],
})

def cuda_device_library(name, src):
    """Makes NAME.fatbin, with device functions that the driver can link into generated kernels.

    Args:
      name: of the target.
      src: a .cu file.
    """
    _cuda_object(name = name, src = src, is_device_only = True, target_compatible_with = _NEEDS_CUDA)

def cuda_library(name, srcs = [], hdrs = [], deps = [], **kwargs):
    """A cc_library that may include CUDA's headers, and whose .cu files nvcc compiles.

    Args:
      name: as for cc_library.
      srcs: .cc and .cu files.
      hdrs: as for cc_library.
      deps: as for cc_library. The CUDA runtime is added.
      **kwargs: passed to cc_library.
    """
    objects = {src: src.replace(".", "_") for src in srcs if src.endswith(".cu")}
    for src, target in objects.items():
        _cuda_object(name = target, src = src, hdrs = hdrs, deps = deps, target_compatible_with = _NEEDS_CUDA)
    cc_library(
        name = name,
        srcs = [objects.get(src, src) for src in srcs],
        hdrs = hdrs,
        linkstatic = True,
        target_compatible_with = _NEEDS_CUDA,
        deps = deps + ["@runnel_cuda//:runtime"],
        **kwargs
    )

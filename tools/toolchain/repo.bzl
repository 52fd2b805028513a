"""A Clang toolchain whose command lines hold no absolute path."""

load("//third_party/conda:repo.bzl", "conda_prefix", "cross_prefix", "host_cpu", "run")

_TOOLS = ["clang", "ld.lld", "llvm-ar", "llvm-cov", "llvm-dwp", "llvm-nm", "llvm-objcopy", "llvm-objdump", "llvm-profdata", "llvm-strip", "llvm-symbolizer"]
_INCLUDE_DIRECTORIES = ["gcc/include/c++", "clang/include", "sysroot/usr/include"]

def _toolchain_repository_impl(ctx):
    tools = conda_prefix(ctx)
    libraries = cross_prefix(ctx) if ctx.attr.cross else tools
    cpu = "aarch64" if ctx.attr.cross else host_cpu(ctx)
    triple = cpu + "-conda-linux-gnu"
    for tool in _TOOLS:
        ctx.symlink("%s/bin/%s" % (tools, tool), "bin/" + tool)
    ctx.symlink(tools + "/bin/patchelf", "packaging/patchelf")
    ctx.symlink("%s/bin/%s-conda-linux-gnu-g++" % (tools, host_cpu(ctx)), "cuda/g++")
    ctx.symlink(ctx.path(tools + "/lib/clang").readdir()[0], "clang")
    ctx.symlink("%s/%s/sysroot" % (libraries, triple), "sysroot")
    ctx.symlink(ctx.path("%s/lib/gcc/%s" % (libraries, triple)).readdir()[0], "gcc")

    # The tools load their shared libraries from the environment, unseen by
    # Bazel, so the package list stands for those in every action's key.
    ctx.file("packages", "\n".join(ctx.read(Label("@runnel_conda//:manifest")).splitlines()[1:]))

    headers = sorted(run(ctx, ["find", "-L"] + _INCLUDE_DIRECTORIES + ["-type", "f"]).splitlines())
    ctx.file("module.modulemap", 'module "crosstool" [system] {\n%s}\n' % "".join([
        '  textual header "%s"\n' % header
        for header in headers
    ]))
    ctx.template("BUILD", Label(":toolchain.BUILD"), {
        "%{config}": str(Label(":config.bzl")),
        "%{cpu}": cpu,
        "%{host_cpu}": host_cpu(ctx),
        "%{root}": "external/" + ctx.name,
        "%{triple}": triple,
    })

toolchain_repository = repository_rule(
    implementation = _toolchain_repository_impl,
    attrs = {"cross": attr.bool(doc = "Whether it builds for Arm on x86-64, and not for this machine.")},
)

"""A Clang toolchain whose command lines hold no absolute path."""

load("//third_party/conda:repo.bzl", "conda_prefix", "run")

_TRIPLE = "x86_64-conda-linux-gnu"
_TOOLS = ["clang", "ld.lld", "llvm-ar", "llvm-cov", "llvm-dwp", "llvm-nm", "llvm-objcopy", "llvm-objdump", "llvm-profdata", "llvm-strip", "llvm-symbolizer"]
_INCLUDE_DIRECTORIES = ["gcc/include/c++", "clang/include", "sysroot/usr/include"]

def _toolchain_repository_impl(ctx):
    prefix = conda_prefix(ctx)
    for tool in _TOOLS:
        ctx.symlink("%s/bin/%s" % (prefix, tool), "bin/" + tool)
    ctx.symlink(prefix + "/bin/patchelf", "packaging/patchelf")
    ctx.symlink("%s/bin/%s-g++" % (prefix, _TRIPLE), "cuda/g++")
    ctx.symlink("%s/%s/sysroot" % (prefix, _TRIPLE), "sysroot")
    ctx.symlink(ctx.path("%s/lib/gcc/%s" % (prefix, _TRIPLE)).readdir()[0], "gcc")
    ctx.symlink(ctx.path(prefix + "/lib/clang").readdir()[0], "clang")

    # The tools load their shared libraries from the environment, unseen by
    # Bazel, so the package list stands for those in every action's key.
    ctx.file("packages", "\n".join(ctx.read(Label("@runnel_conda//:manifest")).splitlines()[1:]))

    headers = sorted(run(ctx, ["find", "-L"] + _INCLUDE_DIRECTORIES + ["-type", "f"]).splitlines())
    ctx.file("module.modulemap", 'module "crosstool" [system] {\n%s}\n' % "".join([
        '  textual header "%s"\n' % header
        for header in headers
    ]))
    ctx.template("BUILD", Label(":toolchain.BUILD"), {"%{root}": "external/" + ctx.name, "%{triple}": _TRIPLE})

toolchain_repository = repository_rule(implementation = _toolchain_repository_impl)

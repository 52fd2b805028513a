"""The linters' own Clang. From version 22, clang-tidy skips system headers, which took most of its time."""

def _lint_repository_impl(ctx):
    prefix = ctx.getenv("RUNNEL_LINT_PREFIX")
    if not prefix:
        fail("Run clang-tidy through tools/lint/run.")
    ctx.symlink(prefix + "/bin/clang-22", "clang")
    ctx.symlink(prefix + "/bin/clang-tidy", "clang-tidy")
    ctx.symlink(prefix + "/lib/clang/22", "resources")
    ctx.file("BUILD", 'exports_files(["clang", "clang-tidy"])')

lint_repository = repository_rule(implementation = _lint_repository_impl)

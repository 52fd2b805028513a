"""Builds Runnel its own way, whatever the compiler and flags of the workspace that uses it."""

# There, .bazelrc says the same, and developers may say otherwise.
IS_MAIN_WORKSPACE = not Label("//:BUILD").workspace_root

_OPTIONS = {
    "//command_line_option:" + name: value
    for name, value in {
        "compilation_mode": "opt",
        "conlyopt": [],
        "copt": [],
        "cxxopt": [],
        "extra_toolchains": [str(Label("@runnel_toolchain//:" + name)) for name in ["toolchain", "cross_toolchain"]],
        # Without this, Bazel 9 passes `includes` as -I, and the prebuilt libraries' headers give warnings.
        "features": ["system_include_paths"],
        "force_pic": True,
        "linkopt": [],
    }.items()
}

_FORCE_PIC = "//command_line_option:force_pic"

def _pinned_impl(settings, _attr):
    # The options of .bazelrc do not reach the tools of a cross build, which shows in their lack of this one.
    return {} if IS_MAIN_WORKSPACE and settings[_FORCE_PIC] else _OPTIONS

pinned = transition(implementation = _pinned_impl, inputs = [_FORCE_PIC], outputs = _OPTIONS.keys())

def _pinned_binary_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.binary, is_executable = True)
    runfiles = [target[DefaultInfo].default_runfiles for target in ctx.attr.binary + ctx.attr.data]
    return [DefaultInfo(executable = link, runfiles = ctx.runfiles().merge_all(runfiles))]

pinned_binary = rule(
    doc = "A link to `binary`, as built with the pinned toolchain.",
    implementation = _pinned_binary_impl,
    attrs = {"binary": attr.label(cfg = pinned, executable = True, mandatory = True), "data": attr.label_list(cfg = pinned, doc = "Programs that it starts.")},
    executable = True,
)

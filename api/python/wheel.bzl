"""Packs the wheel, whose file's name depends on the platform."""

def _wheel_impl(ctx):
    wheel = ctx.actions.declare_file("runnel_runtime-%s-py3-none-%s.whl" % (ctx.attr.version, ctx.attr.platform_tag))
    ctx.actions.run(
        executable = ctx.file._pack,
        arguments = [file.path for file in [wheel, ctx.executable._zip, ctx.file.archive] + ctx.files.srcs],
        inputs = [ctx.file.archive] + ctx.files.srcs,
        outputs = [wheel],
        tools = [ctx.executable._zip],
        mnemonic = "PackWheel",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([wheel]))]

wheel = rule(
    implementation = _wheel_impl,
    attrs = {
        "archive": attr.label(allow_single_file = True, mandatory = True, doc = "It holds the library and the licences."),
        "platform_tag": attr.string(mandatory = True),
        "srcs": attr.label_list(allow_files = True),
        "version": attr.string(mandatory = True),
        "_pack": attr.label(default = ":pack", allow_single_file = True),
        "_zip": attr.label(default = ":zip", executable = True, cfg = "exec"),
    },
)

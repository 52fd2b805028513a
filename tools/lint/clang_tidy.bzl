"""Runs clang-tidy as build actions, so that Bazel's cache spares the files that have not changed."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("//tools/cc:precompiled_header.bzl", "PrecompiledHeaderInfo", "WRITE_ENVIRONMENT", "compile_flags", "read_flags")

_ACTIONS = {"c": "c-compile", "cc": "c++-compile"}

_RUN_QUIETLY = 'log=$1; shift; "$@" >"$log" 2>&1 || { cat "$log"; exit 1; }'

_LintHeaderInfo = provider("A header as the linter's Clang precompiles it.", fields = ["file"])

def _resource_flag(ctx):
    return "-resource-dir=%s/resources" % ctx.file._clang.dirname

def _precompile(ctx, header):
    output = ctx.actions.declare_file(ctx.label.name + ".tidy.pch")
    ctx.actions.run(
        executable = ctx.file._clang,
        arguments = header.arguments + [_resource_flag(ctx), "-o", output.path],
        env = WRITE_ENVIRONMENT,
        inputs = header.inputs,
        outputs = [output],
        mnemonic = "PrecompileHeader",
    )
    return _LintHeaderInfo(file = output)

def _clang_tidy_impl(target, ctx):
    if PrecompiledHeaderInfo in target:
        return [_precompile(ctx, target[PrecompiledHeaderInfo])]
    sources = [
        file
        for file in getattr(ctx.rule.files, "srcs", [])
        if file.is_source and file.extension in _ACTIONS
    ]
    if CcInfo not in target or not sources:
        return []
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in [target] + ctx.rule.attr.deps],
    )
    precompiled = [dep[_LintHeaderInfo].file for dep in ctx.rule.attr.deps if _LintHeaderInfo in dep]
    embedded = getattr(ctx.rule.files, "additional_compiler_inputs", [])
    copts = [copt.replace("$(BINDIR)", ctx.bin_dir.path) for copt in ctx.rule.attr.copts]
    if precompiled:
        header_flags = read_flags(precompiled[0].path)
        copts = copts[:-len(header_flags)] + header_flags
    copts = copts + [_resource_flag(ctx)] + ["-D" + define for define in target[CcInfo].compilation_context.local_defines.to_list()]
    tool, config = ctx.file._tool, ctx.file._config
    logs = []
    for source in sources:
        log = ctx.actions.declare_file("%s.tidy/%s.log" % (target.label.name, source.basename))
        ctx.actions.run_shell(
            arguments = [log.path, tool.path, "--quiet", "--config-file=" + config.path, source.path, "--"] +
                        compile_flags(ctx, _ACTIONS[source.extension], context, copts),
            command = _RUN_QUIETLY,
            inputs = depset([source, config, tool] + precompiled + embedded, transitive = [context.headers, find_cc_toolchain(ctx).all_files]),
            mnemonic = "ClangTidy",
            outputs = [log],
            progress_message = "Linting " + source.short_path,
        )
        logs.append(log)
    return [OutputGroupInfo(clang_tidy = depset(logs))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attr_aspects = ["deps"],
    attrs = {
        "_clang": attr.label(default = "@runnel_lint//:clang", allow_single_file = True),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tool": attr.label(default = "@runnel_lint//:clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)

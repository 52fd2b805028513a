"""Runs clang-tidy as build actions, so that Bazel's cache spares the files that have not changed."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

_ACTIONS = {"c": "c-compile", "cc": "c++-compile"}

_RUN_QUIETLY = 'log=$1; shift; "$@" >"$log" 2>&1 || { cat "$log"; exit 1; }'

def _clang_tidy_impl(target, ctx):
    sources = [
        file
        for file in getattr(ctx.rule.files, "srcs", [])
        if file.is_source and file.extension in _ACTIONS
    ]
    if CcInfo not in target or not sources:
        return []
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        unsupported_features = ["layering_check", "module_maps", "use_module_maps"],
    )
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in [target] + ctx.rule.attr.deps],
    )
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        include_directories = context.includes,
        preprocessor_defines = depset(transitive = [context.defines, target[CcInfo].compilation_context.local_defines]),
        quote_include_directories = context.quote_includes,
        system_include_directories = depset(transitive = [context.system_includes, context.external_includes]),
        user_compile_flags = ctx.rule.attr.copts,
    )
    logs = []
    for source in sources:
        log = ctx.actions.declare_file("%s.tidy/%s.log" % (target.label.name, source.basename))
        flags = cc_common.get_memory_inefficient_command_line(
            action_name = _ACTIONS[source.extension],
            feature_configuration = features,
            variables = variables,
        )
        ctx.actions.run_shell(
            arguments = [log.path, ctx.file._tool.path, "--quiet", "--config-file=" + ctx.file._config.path, source.path, "--"] + flags,
            command = _RUN_QUIETLY,
            inputs = depset([source, ctx.file._config, ctx.file._tool], transitive = [context.headers, toolchain.all_files]),
            mnemonic = "ClangTidy",
            outputs = [log],
            progress_message = "Linting " + source.short_path,
        )
        logs.append(log)
    return [OutputGroupInfo(clang_tidy = depset(logs))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tool": attr.label(default = "@runnel_toolchain//:lint/clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)

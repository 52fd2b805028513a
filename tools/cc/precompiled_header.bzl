"""Precompiles a header with the flags that the toolchain gives to C++ sources."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")

PrecompiledHeaderInfo = provider(
    "What another Clang needs to precompile the same header.",
    fields = {"arguments": "All but the output.", "inputs": "The files that they read."},
)

_WRITE_FLAGS = ["-x", "c++-header", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]

# The file holds absolute paths. Under this name they are right in any checkout, so it can be cached.
WRITE_ENVIRONMENT = {"PWD": "/proc/self/cwd"}

# A header and its users must agree on these, whether or not layering_check is on.
_LANGUAGE_FLAGS = ["-Xclang", "-fno-cxx-modules"]
_LAYERING_FLAGS = ["-fmodules-strict-decluse"]

def read_flags(path):
    return _LANGUAGE_FLAGS + ["-include-pch", path]

def compile_flags(ctx, action_name, context, copts):
    """Returns the toolchain's flags, without those of layering_check.

    Args:
      ctx: the context of a rule or aspect that uses the C++ toolchain.
      action_name: "c-compile" or "c++-compile".
      context: a CompilationContext.
      copts: flags to put last.

    Returns:
      A list of strings.
    """
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = find_cc_toolchain(ctx),
        unsupported_features = ["layering_check", "module_maps", "use_module_maps"],
    )
    variables = cc_common.create_compile_variables(
        cc_toolchain = find_cc_toolchain(ctx),
        feature_configuration = features,
        include_directories = context.includes,
        preprocessor_defines = context.defines,
        quote_include_directories = depset(["."], transitive = [context.quote_includes]),
        system_include_directories = depset(transitive = [context.system_includes, context.external_includes]),
        use_pic = True,
        user_compile_flags = ctx.fragments.cpp.copts + copts,
    )
    return cc_common.get_memory_inefficient_command_line(action_name = action_name, feature_configuration = features, variables = variables)

def _precompiled_header_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    context = cc_common.merge_compilation_contexts(compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps])
    headers = depset(ctx.files.srcs, transitive = [context.headers])
    inputs = depset(transitive = [headers, toolchain.all_files])
    arguments = compile_flags(ctx, "c++-compile", context, ctx.fragments.cpp.cxxopts + ctx.attr.copts)
    arguments = arguments + _LANGUAGE_FLAGS + _WRITE_FLAGS + [ctx.files.srcs[-1].path]
    checks_layering = "layering_check" in ctx.features and "layering_check" not in ctx.disabled_features
    output = ctx.actions.declare_file(ctx.label.name + ".pch")
    ctx.actions.run(
        executable = toolchain.compiler_executable,
        arguments = arguments + (_LAYERING_FLAGS if checks_layering else []) + ["-o", output.path],
        env = WRITE_ENVIRONMENT,
        inputs = inputs,
        outputs = [output],
        mnemonic = "PrecompileHeader",
    )
    return [
        CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([output], transitive = [headers]))),
        DefaultInfo(files = depset([output])),
        PrecompiledHeaderInfo(arguments = arguments, inputs = inputs),
    ]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "srcs": attr.label_list(allow_files = [".h"], doc = "The last is precompiled, and may include the others."),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)

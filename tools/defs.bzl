"""Runnel's public rules."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//third_party:prebuilt.bzl", "when_cross_building")

_ARM = Label("@platforms//cpu:aarch64")
_X86 = Label("@platforms//cpu:x86_64")
_COMPILER = Label("//tools:runnel_without_server")

def _model_path(files):
    saved_models = [file for file in files if file.basename in ["saved_model.pb", "saved_model.pbtxt"]]
    candidates = saved_models or files
    if len(candidates) != 1:
        fail("`model` must be the files of one SavedModel, or one frozen GraphDef.")
    return candidates[0]

def _compile_impl(ctx):
    model = _model_path(ctx.files.model)
    header, object = [ctx.actions.declare_file(ctx.attr.stem + extension) for extension in [".h", ".o"]]
    arguments = ["compile", model.path, "--class", ctx.attr.cpp_class, "--cpu", ctx.attr.cpu, "-o", header.path.removesuffix(".h")]
    if ctx.attr.signature:
        arguments += ["--signature", ctx.attr.signature]
    for shapes in ctx.attr.shapes:
        arguments += ["--shapes", shapes]
    ctx.actions.run(
        executable = ctx.executable.compiler or ctx.executable.cross_compiler,
        arguments = arguments,
        inputs = ctx.files.model,
        outputs = [header, object],
        mnemonic = "RunnelCompile",
        progress_message = "Compiling the model of %{label}",
    )

    # JSON's escapes are C++'s too, for text without control characters.
    subject = ctx.actions.declare_file(ctx.attr.stem + "_trial.cc")
    ctx.actions.expand_template(
        template = ctx.file._main,
        output = subject,
        substitutions = {
            "{class}": ctx.attr.cpp_class,
            "{header}": header.short_path.split("/", 2)[2] if header.short_path.startswith("../") else header.short_path,
            "{model}": json.encode(model.short_path),
            "{signature}": json.encode(ctx.attr.signature),
        },
    )
    return [OutputGroupInfo(header = [header], object = [object], main = [subject])]

_compile = rule(
    implementation = _compile_impl,
    attrs = {
        # Where it can run here, the target's own build of the command spares building Runnel twice.
        "compiler": attr.label(executable = True, cfg = "target"),
        "cpp_class": attr.string(),
        "cpu": attr.string(),
        "cross_compiler": attr.label(executable = True, cfg = "exec"),
        "model": attr.label(allow_files = True),
        "shapes": attr.string_list(),
        "signature": attr.string(),
        "stem": attr.string(),
        "_main": attr.label(default = "//tools/aot:main.cc.in", allow_single_file = True),
    },
)

def runnel_library(name, model, cpp_class, signature = "", shapes = [], cpu = None, **kwargs):
    """Compiles a model into a cc_library with the header NAME.h.

    It also makes NAME_test, which sets the library against the executor, and NAME_benchmark.

    Args:
      name: the library.
      model: a filegroup of a SavedModel, or a frozen GraphDef.
      cpp_class: the class to define, such as "space::Name".
      signature: by default the only one, or "serving_default".
      shapes: a dict from each input's key to its shape, or a list of such dicts to compile for several.
      cpu: the least that the code needs: "x86-64", "x86-64-v3" (AVX2), "x86-64-v4" (AVX-512) or "aarch64". By
        default it is "x86-64-v3", or "aarch64" in a build for Arm.
      **kwargs: the library's other attributes. Its tags and testonly go for all the targets.
    """
    common = {key: kwargs[key] for key in ["tags", "testonly"] if key in kwargs}
    _compile(
        name = name + ".compile",
        stem = name,
        model = model,
        cpp_class = cpp_class,
        signature = signature,
        shapes = [json.encode(each) for each in ([shapes] if type(shapes) == "dict" else shapes)],
        cpu = cpu or select({_ARM: "aarch64", "//conditions:default": "x86-64-v3"}),
        compiler = when_cross_building(None, _COMPILER),
        cross_compiler = when_cross_building(_COMPILER, None),
        **common
    )
    for group in ["header", "object", "main"]:
        native.filegroup(name = name + "." + group, srcs = [name + ".compile"], output_group = group, **common)
    cc_library(
        name = name,
        srcs = [name + ".object"],
        hdrs = [name + ".header"],
        deps = [Label("//api/aot:runtime")],
        **kwargs
    )
    trial = dict(common, srcs = [name + ".main"], data = [model], deps = [name, Label("//tools/aot:trial")])
    if type(cpu) == "string":
        # A build for any platform gives the library's files, but only one for its processor can link them.
        trial["target_compatible_with"] = [_ARM if cpu == "aarch64" else _X86]
    cc_test(name = name + "_test", size = "small", local_defines = ["RUNNEL_TRIAL=AgreesWithExecutor"], **dict(trial, testonly = True))
    cc_binary(name = name + "_benchmark", local_defines = ["RUNNEL_TRIAL=TimeBesideJit"], **trial)

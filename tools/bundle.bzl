"""Makes a shared library that loads in any process, whatever that has loaded before."""

_PREFIX = "runnel-"

_PATCH_DEPENDENCIES = """
set -eu
patchelf=$1 folder=$2 renames=$3
shift 3
for library; do
  copy=$folder/{prefix}$(basename "$library")
  install -m 755 "$library" "$copy"
  "$patchelf" $renames "$copy"
  "$patchelf" --set-soname "$(basename "$copy")" "$copy"
  "$patchelf" --force-rpath --set-rpath '$ORIGIN' "$copy"
done
""".format(prefix = _PREFIX)

_PATCH_LIBRARY = """
set -eu
patchelf=$1 folder=$2 renames=$3 library=$4 copy=$5
install -m 755 "$library" "$copy"
"$patchelf" $renames "$copy"
"$patchelf" --force-rpath --set-rpath "\\$ORIGIN/$folder" "$copy"
"""

def _bundled_library_impl(ctx):
    linker_inputs = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).linking_context.linker_inputs
    libraries = [library.dynamic_library for entry in linker_inputs.to_list() for library in entry.libraries]

    # A process must have only one unwinder, so the system's libgcc_s is used.
    shared = {file.basename: file for file in libraries if file and not file.basename.startswith("libgcc_s")}
    renames = " ".join(["--replace-needed %s %s%s" % (name, _PREFIX, name) for name in sorted(shared)])
    patchelf = ctx.file._patchelf

    folder = ctx.actions.declare_directory("runnel.libs")
    ctx.actions.run_shell(
        command = _PATCH_DEPENDENCIES,
        arguments = [patchelf.path, folder.path, renames] + [shared[name].path for name in sorted(shared)],
        inputs = shared.values(),
        outputs = [folder],
        tools = [patchelf],
        mnemonic = "BundleDependencies",
    )
    ctx.actions.run_shell(
        command = _PATCH_LIBRARY,
        arguments = [patchelf.path, folder.basename, renames, ctx.file.library.path, ctx.outputs.out.path],
        inputs = [ctx.file.library],
        outputs = [ctx.outputs.out],
        tools = [patchelf],
        mnemonic = "BundleLibrary",
    )
    files = [ctx.outputs.out, folder]
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))]

bundled_library = rule(
    doc = """Copies `library` to `out`, and the shared libraries of `deps` to runnel.libs beside it.

    The copies get private sonames. Without them, a host that has already loaded its own libstdc++,
    Abseil or Protobuf would have those used in their place.""",
    implementation = _bundled_library_impl,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "library": attr.label(allow_single_file = True, mandatory = True),
        "out": attr.output(mandatory = True),
        "_patchelf": attr.label(default = "@runnel_toolchain//:packaging/patchelf", allow_single_file = True),
    },
)

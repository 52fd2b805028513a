"""Makes a shared library that loads in any process, whatever that has loaded before."""

_PREFIX = "runnel-"

_PATCH_DEPENDENCIES = """
set -euo pipefail
patchelf=$1 nm=$2 strip=$3 folder=$4 renames=$5 symbols=$6
shift 6
"$nm" --dynamic --defined-only --format=posix "$@" |
  awk 'NF > 2 && $2 != "A" {{ sub(/@.*/, "", $1); print $1, "runnel_" $1 }}' | LC_ALL=C sort -u >"$symbols"
for library; do
  copy=$folder/{prefix}$(basename "$library")
  install -m 755 "$library" "$copy"
  "$strip" --strip-unneeded "$copy"
  "$patchelf" --rename-dynamic-symbols "$symbols" "$copy"
  "$patchelf" $renames "$copy"
  "$patchelf" --set-soname "$(basename "$copy")" "$copy"
  "$patchelf" --force-rpath --set-rpath '$ORIGIN' "$copy"
done
""".format(prefix = _PREFIX)

_PATCH_LIBRARY = """
set -euo pipefail
patchelf=$1 folder=$2 renames=$3 symbols=$4 library=$5 copy=$6
install -m 755 "$library" "$copy"
"$patchelf" --rename-dynamic-symbols "$symbols" "$copy"
"$patchelf" $renames "$copy"
"$patchelf" --force-rpath --set-rpath "\\$ORIGIN/$folder" "$copy"
"""

def _bundled_library_impl(ctx):
    linker_inputs = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).linking_context.linker_inputs

    # Only prebuilt libraries come without objects.
    libraries = [library.dynamic_library for entry in linker_inputs.to_list() for library in entry.libraries if not library.pic_objects]

    # A process must have only one unwinder, so the system's libgcc_s is used.
    shared = {file.basename: file for file in libraries if file and not file.basename.startswith("libgcc_s")}
    renames = " ".join(["--replace-needed %s %s%s" % (name, _PREFIX, name) for name in sorted(shared)])
    patchelf, nm, strip = ctx.file._patchelf, ctx.file._nm, ctx.file._strip

    folder = ctx.actions.declare_directory("runnel.libs")
    symbols = ctx.actions.declare_file(ctx.label.name + ".symbols")
    ctx.actions.run_shell(
        command = _PATCH_DEPENDENCIES,
        arguments = [patchelf.path, nm.path, strip.path, folder.path, renames, symbols.path] + [shared[name].path for name in sorted(shared)],
        inputs = shared.values(),
        outputs = [folder, symbols],
        tools = [patchelf, nm, strip],
        mnemonic = "BundleDependencies",
    )
    ctx.actions.run_shell(
        command = _PATCH_LIBRARY,
        arguments = [patchelf.path, folder.basename, renames, symbols.path, ctx.file.library.path, ctx.outputs.out.path],
        inputs = [ctx.file.library, symbols],
        outputs = [ctx.outputs.out],
        tools = [patchelf],
        mnemonic = "BundleLibrary",
    )
    files = [ctx.outputs.out, folder]
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))]

bundled_library = rule(
    doc = """Copies `library` to `out`, and the shared libraries of `deps` to runnel.libs beside it.

    The copies get private sonames, or a host's own libstdc++, Abseil or Protobuf would be used in
    their place. Their symbols get private names too: the loader merges some, such as the ids of
    locale facets, across all the libraries of a process, and streams then crash.""",
    implementation = _bundled_library_impl,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "library": attr.label(allow_single_file = True, mandatory = True),
        "out": attr.output(mandatory = True),
        "_nm": attr.label(default = "@runnel_toolchain//:bin/llvm-nm", allow_single_file = True),
        "_strip": attr.label(default = "@runnel_toolchain//:bin/llvm-strip", allow_single_file = True),
        "_patchelf": attr.label(default = "@runnel_toolchain//:packaging/patchelf", allow_single_file = True),
    },
)

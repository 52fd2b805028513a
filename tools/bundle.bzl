"""Makes a shared library that loads in any process, whatever that has loaded before."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("//tools/toolchain:pinned.bzl", "pinned")

_FOLDER = "runnel.libs"
_PREFIX = "runnel-"

# The loader searches libraries in order, and most of the symbols that it looks for are in these. Each is put
# before those that were listed earlier.
_SEARCHED_FIRST = ["libprotobuf.", "libdnnl.", "libstdc++."]

# auditwheel takes any need of a version named GLIBCXX or CXXABI for a need of the system's libstdc++. The new
# names have the old ones' lengths and ELF hashes, so nothing else in a file changes.
_RENAME_VERSIONS = "LC_ALL=C sed -i -z -e 's/^GLIBCXX_3[.]/GLHRCXX_3./' -e 's/^CXXABI_1[.]/CXWQBI_1./'"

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
  {rename_versions} "$copy"
done
""".format(prefix = _PREFIX, rename_versions = _RENAME_VERSIONS)

_PATCH_LIBRARY = """
set -euo pipefail
patchelf=$1 folder=$2 renames=$3 symbols=$4 library=$5 copy=$6
shift 6
install -m 755 "$library" "$copy"
"$patchelf" --rename-dynamic-symbols "$symbols" "$copy"
"$patchelf" $renames "$copy"
for needed; do
  "$patchelf" --add-needed "{prefix}$needed" "$copy"
done
"$patchelf" --force-rpath --set-rpath "\\$ORIGIN/$folder" "$copy"
{rename_versions} "$copy"
""".format(prefix = _PREFIX, rename_versions = _RENAME_VERSIONS)

def _linkable(ctx, library, dependencies):
    """Returns the CcInfo for linking `library`, and the files that a program then needs."""
    toolchain = find_cc_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)

    # Programs load it through a link in Bazel's own folder, so its dependencies must be beside that.
    links = [
        cc_common.create_library_to_link(
            actions = ctx.actions,
            cc_toolchain = toolchain,
            feature_configuration = features,
            dynamic_library = file,
            dynamic_library_symlink_path = "runnel/%s%s" % (ctx.label.package, file.path.removeprefix(library.dirname)),
        )
        for file in [library] + dependencies
    ]
    files = [link.dynamic_library for link in links]
    linker_input = cc_common.create_linker_input(owner = ctx.label, libraries = depset(links[:1]), additional_inputs = depset(files))
    return CcInfo(linking_context = cc_common.create_linking_context(linker_inputs = depset([linker_input]))), files

def _bundled_library_impl(ctx):
    linker_inputs = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).linking_context.linker_inputs

    # Only prebuilt libraries come without objects.
    libraries = [library.dynamic_library for entry in linker_inputs.to_list() for library in entry.libraries if not library.pic_objects]

    # A process must have only one unwinder, so the system's libgcc_s is used.
    shared = {file.basename: file for file in libraries if file and not file.basename.startswith("libgcc_s")}

    # SentencePiece needs libprotobuf-lite, all of which libprotobuf has too.
    suppliers = {name: name.replace("libprotobuf-lite.", "libprotobuf.") for name in sorted(shared)}
    shared = {name: shared[name] for name in suppliers.values()}
    renames = " ".join(["--replace-needed %s %s%s" % (name, _PREFIX, supplier) for name, supplier in suppliers.items()])
    patchelf, nm, strip = ctx.file._patchelf, ctx.file._nm, ctx.file._strip

    copies = [ctx.actions.declare_file("%s/%s%s" % (_FOLDER, _PREFIX, name)) for name in sorted(shared)]
    symbols = ctx.actions.declare_file(ctx.label.name + ".symbols")
    ctx.actions.run_shell(
        command = _PATCH_DEPENDENCIES,
        arguments = [patchelf.path, nm.path, strip.path, copies[0].dirname, renames, symbols.path] + [shared[name].path for name in sorted(shared)],
        inputs = shared.values(),
        outputs = copies + [symbols],
        tools = [patchelf, nm, strip],
        mnemonic = "BundleDependencies",
    )
    ctx.actions.run_shell(
        command = _PATCH_LIBRARY,
        arguments = [patchelf.path, _FOLDER, renames, symbols.path, ctx.file.library.path, ctx.outputs.out.path] +
                    [name for stem in _SEARCHED_FIRST for name in shared if name.startswith(stem)],
        inputs = [ctx.file.library, symbols],
        outputs = [ctx.outputs.out],
        tools = [patchelf],
        mnemonic = "BundleLibrary",
    )
    files = [ctx.outputs.out] + copies
    cc_info, links = _linkable(ctx, ctx.outputs.out, copies)
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files + links)), cc_info]

bundled_library = rule(
    doc = """Copies `library` to `out`, and the shared libraries of `deps` to runnel.libs beside it.

    The copies get private sonames, or a host's own libstdc++, Abseil or Protobuf would be used in
    their place. Their symbols get private names too: the loader merges some, such as the ids of
    locale facets, across all the libraries of a process, and streams then crash.""",
    implementation = _bundled_library_impl,
    attrs = {
        "deps": attr.label_list(cfg = pinned, providers = [CcInfo]),
        "library": attr.label(allow_single_file = True, cfg = pinned, mandatory = True),
        "out": attr.output(mandatory = True),
        "_nm": attr.label(default = "@runnel_toolchain//:bin/llvm-nm", allow_single_file = True),
        "_strip": attr.label(default = "@runnel_toolchain//:bin/llvm-strip", allow_single_file = True),
        "_patchelf": attr.label(default = "@runnel_toolchain//:packaging/patchelf", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)

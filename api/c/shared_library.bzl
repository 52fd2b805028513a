"""Links libtensorflow.so.2."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:bundle.bzl", "bundled_library")

def shared_library(name, deps, more_exports = [], **kwargs):
    """Makes the package's libtensorflow.so.2 and runnel.libs, from its unbundled/libtensorflow.so.2.

    Args:
      name: the target for both.
      deps: the C API, and whatever else the library holds.
      more_exports: version scripts for symbols beyond the C API's.
      **kwargs: the target's other attributes.
    """
    scripts = ["//api/c:exports.lds"] + more_exports
    cc_binary(
        name = "unbundled/libtensorflow.so.2",
        additional_linker_inputs = scripts,
        linkopts = ["-Wl,--version-script=$(location %s)" % script for script in scripts] + [
            "-Wl,-soname,libtensorflow.so.2",
            "-Wl,--no-undefined",
            # A process may hold TensorFlow's functions of the same names.
            "-Wl,-Bsymbolic-functions",
            "-Wl,--icf=all",
            # LLVM's static initializers then lie together, and loading touches few of its pages.
            "-Wl,-z,keep-text-section-prefix",
            "-Wl,--strip-all",
            # The pool's threads and the handler for fork must outlive a dlclose.
            "-Wl,-z,nodelete",
        ],
        linkshared = True,
        deps = deps,
    )
    bundled_library(
        name = name,
        out = "libtensorflow.so.2",
        library = ":unbundled/libtensorflow.so.2",
        deps = deps,
        **kwargs
    )

"""The C++ rules for Runnel's own code. They start from a precompiled header, which makes the build three times as fast.

Targets that another workspace's compiler builds must use the native rules.
"""

load(":precompiled_header.bzl", "read_flags")

_UNOPTIMIZED = ["-O0"]

def _starting_from(header, copts, deps):
    label = Label("//tools/cc:" + header)
    return {"copts": copts + read_flags("$(execpath %s)" % label), "deps": deps + [label]}

def cc_library(name, srcs = [], copts = [], deps = [], testonly = False, **kwargs):
    """As the native rule.

    Args:
      name: as for the native rule.
      srcs: likewise.
      copts: likewise. A header is precompiled only for none, and for -O0 in a library for tests.
      deps: likewise.
      testonly: likewise.
      **kwargs: likewise.
    """
    if srcs and not copts:
        options = _starting_from("common", copts, deps)
    elif testonly and copts == _UNOPTIMIZED:
        options = _starting_from("testing", copts, deps)
    else:
        options = {"copts": copts, "deps": deps}
    native.cc_library(name = name, srcs = srcs, testonly = testonly or None, **(options | kwargs))

def cc_test(name, deps = [], **kwargs):
    """As the native rule. Optimizing a test's body costs more than running it, so it is not done."""
    native.cc_test(name = name, **(_starting_from("testing", _UNOPTIMIZED, deps) | kwargs))

def cc_binary(name, deps = [], **kwargs):
    """As the native rule, for a developer's tool whose own code need not be fast."""
    native.cc_binary(name = name, testonly = True, **(_starting_from("testing", _UNOPTIMIZED, deps) | kwargs))

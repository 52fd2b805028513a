"""The C++ rules for Runnel's own code. They start from a precompiled header, which makes the build three times as fast.

Targets that another workspace's compiler builds must use those of rules_cc.
"""

load("@rules_cc//cc:defs.bzl", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")
load(":precompiled_header.bzl", "read_flags")

_UNOPTIMIZED = ["-O0"]

def _starting_from(header, copts, deps):
    label = Label("//tools/cc:" + header)
    return {"copts": copts + read_flags("$(execpath %s)" % label), "deps": deps + [label]}

def cc_library(name, srcs = [], copts = [], deps = [], testonly = False, **kwargs):
    """As the rule of rules_cc.

    Args:
      name: as for that rule.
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
    _cc_library(name = name, srcs = srcs, testonly = testonly or None, **(options | kwargs))

def cc_test(name, deps = [], **kwargs):
    """As the rule of rules_cc. Optimizing a test's body costs more than running it, so it is not done."""
    _cc_test(name = name, **(_starting_from("testing", _UNOPTIMIZED, deps) | kwargs))

def cc_binary(name, deps = [], **kwargs):
    """As the rule of rules_cc, for a developer's tool whose own code need not be fast."""
    _cc_binary(name = name, testonly = True, **(_starting_from("testing", _UNOPTIMIZED, deps) | kwargs))

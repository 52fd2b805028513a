"""Configures the toolchain in a way that every Bazel from 7.1 accepts."""

# rules_cc keeps this rule private, and its copy for Bazel 7 has no sysroot. From Bazel 8, this file forwards to it.
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load(":pinned.bzl", "IS_MAIN_WORKSPACE")

def toolchain_config(name, layering_check_flags, **kwargs):
    """A cc_toolchain_config.

    Args:
      name: the target.
      layering_check_flags: added to each compile that layering_check applies to.
      **kwargs: the target's other attributes.
    """

    # Bazel has this attribute only from 7.3. Other workspaces do without it, since `pinned` turns layering_check off.
    if IS_MAIN_WORKSPACE:
        kwargs["extra_flags_per_feature"] = {"use_module_maps": layering_check_flags}
    cc_toolchain_config(name = name, **kwargs)

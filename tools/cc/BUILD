load(":precompiled_header.bzl", "precompiled_header")

package(default_visibility = ["//:__subpackages__"])

precompiled_header(
    name = "common",
    srcs = ["common.h"],
    deps = [
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

precompiled_header(
    name = "testing",
    testonly = True,
    srcs = [
        "common.h",
        "testing.h",
    ],
    copts = ["-O0"],
    deps = [
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
        "@runnel_googletest//:gtest",
    ],
)

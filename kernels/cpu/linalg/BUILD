load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "band_kernels.cc",
        "elimination_kernels.cc",
        "family.cc",
        "orthogonal_kernels.cc",
        "schur_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":matrix_task",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "@runnel_eigen",
    ],
)

cc_library(
    name = "matrix_task",
    srcs = ["matrix_task.cc"],
    hdrs = ["matrix_task.h"],
    visibility = ["//kernels/cpu/xla:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:typed_compositions",
        "//framework/ops/linalg:matrix_batch",
        "//kernels/math:complex",
        "@runnel_absl//absl/status",
        "@runnel_eigen",
    ],
)

cc_test(
    name = "family_test",
    srcs = ["family_test.cc"],
    deps = [
        ":family",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

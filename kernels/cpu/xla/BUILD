load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "family",
    srcs = [
        "eigenproblem_kernels.cc",
        "factorization_kernels.cc",
        "family.cc",
        "random_bits_kernel.cc",
        "shape_assertion_kernel.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops/xla:primitives",
        "//kernels/cpu/linalg:matrix_task",
        "//kernels/cpu/random:philox",
        "@runnel_absl//absl/strings",
        "@runnel_eigen",
    ],
)

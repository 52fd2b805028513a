load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "conversion_kernels.cc",
        "family.cc",
        "gather_kernels.cc",
        "variant_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":splits",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/tensor:variant",
        "//kernels/cpu:native_types",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/sparse:coordinates",
    ],
)

cc_library(
    name = "splits",
    srcs = ["splits.cc"],
    hdrs = ["splits.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
        "//kernels/cpu/strings:__pkg__",
        "//kernels/cpu/text:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//kernels/cpu/grouping:rows",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

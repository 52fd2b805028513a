load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "bound_kernels.cc",
        "count_kernels.cc",
        "family.cc",
        "rank_kernels.cc",
        "segment_kernels.cc",
        "unique_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":distinct",
        ":row_folds",
        ":rows",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:axis_plan",
        "//framework/ops/grouping:segment_ops",
        "//kernels/cpu:native_types",
        "//kernels/cpu/ragged:splits",
        "//kernels/cpu/sparse:coordinates",
    ],
)

cc_library(
    name = "distinct",
    srcs = ["distinct.cc"],
    hdrs = ["distinct.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        "//framework/tensor",
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "row_folds",
    srcs = ["row_folds.cc"],
    hdrs = ["row_folds.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":rows",
        "//framework/base:parallel",
        "//framework/platform:dispatch",
        "//framework/tensor",
        "//kernels/cpu:rounded_float",
    ],
)

cc_library(
    name = "rows",
    srcs = ["rows.cc"],
    hdrs = ["rows.h"],
    visibility = [
        "//kernels/cpu/parsing:__pkg__",
        "//kernels/cpu/ragged:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
        "//kernels/cpu/strings:__pkg__",
        "//kernels/cpu/text:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/tensor",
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
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":bound_kernels",
        ":count_kernels",
        ":rank_kernels",
        ":segment_kernels",
        ":unique_kernels",
    ],
)

cc_library(
    name = "bound_kernels",
    srcs = ["bound_kernels.cc"],
    hdrs = ["bound_kernels.h"],
    deps = [
        ":rows",
        "//framework:kernel_registry",
        "//kernels/cpu:native_types",
    ],
)

cc_library(
    name = "count_kernels",
    srcs = ["count_kernels.cc"],
    hdrs = ["count_kernels.h"],
    deps = [
        ":row_folds",
        ":rows",
        "//framework:errors",
        "//framework:kernel_registry",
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
        "//framework:data_type",
        "//framework:shape",
        "//framework:tensor",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "rank_kernels",
    srcs = ["rank_kernels.cc"],
    hdrs = ["rank_kernels.h"],
    deps = [
        ":rows",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
        "//kernels/cpu:native_types",
    ],
)

cc_library(
    name = "row_folds",
    srcs = ["row_folds.cc"],
    hdrs = ["row_folds.h"],
    visibility = ["//kernels/cpu/sparse:__pkg__"],
    deps = [
        ":rows",
        "//framework:parallel",
        "//framework:tensor",
        "//kernels/cpu:rounded_float",
        "//kernels/cpu/simd:dispatch",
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
        "//framework:errors",
        "//framework:kernel",
        "//framework:tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "segment_kernels",
    srcs = ["segment_kernels.cc"],
    hdrs = ["segment_kernels.h"],
    deps = [
        ":row_folds",
        ":rows",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/grouping:segment_ops",
        "//kernels/cpu/sparse:coordinates",
    ],
)

cc_library(
    name = "unique_kernels",
    srcs = ["unique_kernels.cc"],
    hdrs = ["unique_kernels.h"],
    deps = [
        ":distinct",
        ":rows",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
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

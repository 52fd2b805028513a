load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "expand_thin_matmuls",
    srcs = ["expand_thin_matmuls.cc"],
    hdrs = ["expand_thin_matmuls.h"],
    deps = [
        ":rewrite",
        "//compiler/ir",
    ],
)

cc_library(
    name = "fold_constants",
    srcs = ["fold_constants.cc"],
    hdrs = ["fold_constants.h"],
    deps = [
        ":rewrite",
        "//compiler/ir",
        "//compiler/ir:evaluator",
    ],
)

cc_library(
    name = "hoist_invariants",
    srcs = ["hoist_invariants.cc"],
    hdrs = ["hoist_invariants.h"],
    deps = [
        ":rewrite",
        "//compiler/ir",
    ],
)

cc_library(
    name = "lift_matmuls",
    srcs = ["lift_matmuls.cc"],
    hdrs = ["lift_matmuls.h"],
    deps = [
        ":rewrite",
        ":trip_count",
        "//compiler/ir",
    ],
)

cc_library(
    name = "merge_duplicates",
    srcs = ["merge_duplicates.cc"],
    hdrs = ["merge_duplicates.h"],
    deps = ["//compiler/ir"],
)

cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":expand_thin_matmuls",
        ":fold_constants",
        ":hoist_invariants",
        ":lift_matmuls",
        ":merge_duplicates",
        ":remove_dead_code",
        ":simplify",
        ":simplify_state",
        ":sink_updates",
        ":split_joined_factors",
        "//compiler/ir",
        "//compiler/ir:verifier",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "pipeline_test",
    size = "small",
    srcs = ["pipeline_test.cc"],
    deps = [
        ":pipeline",
        ":trip_count",
        "//compiler/ir:parser",
        "//compiler/ir:printer",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "remove_dead_code",
    srcs = ["remove_dead_code.cc"],
    hdrs = ["remove_dead_code.h"],
    deps = ["//compiler/ir"],
)

cc_library(
    name = "rewrite",
    srcs = ["rewrite.cc"],
    hdrs = ["rewrite.h"],
    deps = [
        "//compiler/ir",
        "//compiler/ir:builder",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "simplify",
    srcs = ["simplify.cc"],
    hdrs = ["simplify.h"],
    deps = [
        ":rewrite",
        "//compiler/ir",
        "//compiler/ir:elements",
    ],
)

cc_library(
    name = "simplify_state",
    srcs = ["simplify_state.cc"],
    hdrs = ["simplify_state.h"],
    deps = [
        ":rewrite",
        ":trip_count",
        "//compiler/ir",
    ],
)

cc_library(
    name = "split_joined_factors",
    srcs = ["split_joined_factors.cc"],
    hdrs = ["split_joined_factors.h"],
    deps = [
        ":rewrite",
        "//compiler/ir",
        "//compiler/ir:builder",
    ],
)

cc_library(
    name = "trip_count",
    srcs = ["trip_count.cc"],
    hdrs = ["trip_count.h"],
    deps = [
        "//compiler/ir",
        "//compiler/ir:evaluator",
    ],
)

cc_library(
    name = "sink_updates",
    srcs = ["sink_updates.cc"],
    hdrs = ["sink_updates.h"],
    deps = [
        "//compiler/ir",
        "//compiler/ir:aliases",
    ],
)

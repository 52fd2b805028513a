cc_library(
    name = "call_builder",
    srcs = ["call_builder.cc"],
    hdrs = ["call_builder.h"],
    deps = [
        "//common_runtime/graph:cut",
        "//common_runtime/graph:order",
        "//framework:graph",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "common_subexpressions",
    srcs = ["common_subexpressions.cc"],
    hdrs = ["common_subexpressions.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "@com_google_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "fold_batch_norm",
    srcs = ["fold_batch_norm.cc"],
    hdrs = ["fold_batch_norm.h"],
    deps = [
        ":pass",
        ":weighted_ops",
        "//common_runtime/graph:order",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "fold_constants",
    srcs = ["fold_constants.cc"],
    hdrs = ["fold_constants.h"],
    deps = [
        ":pass",
        ":static_shapes",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:splice",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "fold_padding",
    srcs = ["fold_padding.cc"],
    hdrs = ["fold_padding.h"],
    deps = [
        ":pass",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "fold_shapes",
    srcs = ["fold_shapes.cc"],
    hdrs = ["fold_shapes.h"],
    deps = [
        ":pass",
        ":static_shapes",
        "//common_runtime/graph:calls",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "fold_space_to_batch",
    srcs = ["fold_space_to_batch.cc"],
    hdrs = ["fold_space_to_batch.h"],
    deps = [
        ":pass",
        ":static_shapes",
        "//common_runtime/graph:calls",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "forward_invariants",
    srcs = ["forward_invariants.cc"],
    hdrs = ["forward_invariants.h"],
    deps = [
        ":operands",
        ":pass",
        "//common_runtime/graph:order",
    ],
)

cc_library(
    name = "freeze_variables",
    srcs = ["freeze_variables.cc"],
    hdrs = ["freeze_variables.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "//framework:graph_builder",
        "//framework:variable",
        "@com_google_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "hoist_invariants",
    srcs = ["hoist_invariants.cc"],
    hdrs = ["hoist_invariants.h"],
    deps = [
        ":call_builder",
        ":operands",
        ":pass",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:order",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "inline_known_calls",
    srcs = ["inline_known_calls.cc"],
    hdrs = ["inline_known_calls.h"],
    deps = [
        ":operands",
        ":pass",
        "//common_runtime/graph:order",
        "//common_runtime/graph:splice",
        "//framework:branching",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//framework:graph",
    ],
)

cc_library(
    name = "pass",
    hdrs = ["pass.h"],
    deps = [
        "//framework:device",
        "//framework:graph",
        "//framework:op_def",
    ],
)

cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//common_runtime:__pkg__"],
    deps = [
        ":call_builder",
        ":common_subexpressions",
        ":fold_batch_norm",
        ":fold_constants",
        ":fold_padding",
        ":fold_shapes",
        ":fold_space_to_batch",
        ":forward_invariants",
        ":freeze_variables",
        ":hoist_invariants",
        ":inline_known_calls",
        ":pass",
        ":prune_operands",
        ":remove_identities",
        ":sink_constants",
        ":switch_to_if",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
    ],
)

cc_library(
    name = "prune_operands",
    srcs = ["prune_operands.cc"],
    hdrs = ["prune_operands.h"],
    deps = [
        ":operands",
        ":pass",
        "//common_runtime/graph:order",
    ],
)

cc_library(
    name = "remove_identities",
    srcs = ["remove_identities.cc"],
    hdrs = ["remove_identities.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:order",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "sink_constants",
    srcs = ["sink_constants.cc"],
    hdrs = ["sink_constants.h"],
    deps = [
        ":operands",
        ":pass",
        "//common_runtime/graph:order",
    ],
)

cc_library(
    name = "static_shapes",
    srcs = ["static_shapes.cc"],
    hdrs = ["static_shapes.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/placement:__pkg__",
    ],
    deps = [
        "//common_runtime/executor:step_frame",
        "//common_runtime/graph:calls",
        "//framework:device",
        "//framework:graph",
        "//framework:shape_context",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "switch_to_if",
    srcs = ["switch_to_if.cc"],
    hdrs = ["switch_to_if.h"],
    deps = [
        ":call_builder",
        ":pass",
        "//common_runtime/graph:order",
        "//framework:graph_builder",
    ],
)

cc_library(
    name = "weighted_ops",
    srcs = ["weighted_ops.cc"],
    hdrs = ["weighted_ops.h"],
    visibility = ["//kernels/contraction:__pkg__"],
    deps = [
        "//framework:graph",
        "//framework:graph_builder",
    ],
)

load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "axis_slice",
    srcs = ["axis_slice.cc"],
    hdrs = ["axis_slice.h"],
    deps = [
        ":static_shapes",
        "//framework/graph:graph_builder",
    ],
)

cc_library(
    name = "call_builder",
    srcs = ["call_builder.cc"],
    hdrs = ["call_builder.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:value_ops",
    ],
)

cc_library(
    name = "common_subexpressions",
    srcs = ["common_subexpressions.cc"],
    hdrs = ["common_subexpressions.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "//framework/weights:weight",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "common_subexpressions_test",
    size = "small",
    srcs = ["common_subexpressions_test.cc"],
    deps = [
        ":common_subexpressions",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fold_constants",
    srcs = ["fold_constants.cc"],
    hdrs = ["fold_constants.h"],
    deps = [
        ":pass",
        ":static_shapes",
        ":weight_views",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:splice",
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "fold_constants_test",
    size = "small",
    srcs = ["fold_constants_test.cc"],
    deps = [
        ":fold_constants",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fold_padding",
    srcs = ["fold_padding.cc"],
    hdrs = ["fold_padding.h"],
    deps = [
        ":pass",
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "fold_padding_test",
    size = "small",
    srcs = ["fold_padding_test.cc"],
    deps = [
        ":fold_padding",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "fold_shapes_test",
    size = "small",
    srcs = ["fold_shapes_test.cc"],
    deps = [
        ":fold_shapes",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "fold_space_to_batch_test",
    size = "small",
    srcs = ["fold_space_to_batch_test.cc"],
    deps = [
        ":fold_space_to_batch",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fold_tensordots",
    srcs = ["fold_tensordots.cc"],
    hdrs = ["fold_tensordots.h"],
    deps = [
        ":axis_slice",
        ":fused_call_builder",
        ":pass",
        ":symbolic_sizes",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "fold_tensordots_test",
    size = "small",
    srcs = ["fold_tensordots_test.cc"],
    deps = [
        ":fold_tensordots",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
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

cc_test(
    name = "forward_invariants_test",
    size = "small",
    srcs = ["forward_invariants_test.cc"],
    deps = [
        ":forward_invariants",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "freeze_variables",
    srcs = ["freeze_variables.cc"],
    hdrs = ["freeze_variables.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:steering_reads",
        "//framework/execution:variable",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "freeze_variables_test",
    size = "small",
    srcs = ["freeze_variables_test.cc"],
    deps = [
        ":freeze_variables",
        "//framework/execution:variable",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fuse_attention",
    srcs = ["fuse_attention.cc"],
    hdrs = ["fuse_attention.h"],
    deps = [
        ":fused_call_builder",
        ":operands",
        ":pass",
        ":shape_queries",
        ":static_shapes",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops:fused_calls",
        "//framework/ops:op_kinds",
        "//framework/ops:precision",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "fuse_attention_test",
    size = "small",
    srcs = ["fuse_attention_test.cc"],
    deps = [
        ":fuse_attention",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fuse_normalizations",
    srcs = ["fuse_normalizations.cc"],
    hdrs = ["fuse_normalizations.h"],
    deps = [
        ":fused_call_builder",
        ":operands",
        ":pass",
        ":static_shapes",
        "//common_runtime/graph:order",
        "//framework/ops:fused_calls",
        "//framework/ops:op_kinds",
    ],
)

cc_library(
    name = "fused_call_builder",
    srcs = ["fused_call_builder.cc"],
    hdrs = ["fused_call_builder.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops:fused_calls",
        "//framework/ops:op_kinds",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "gather_from_weights",
    srcs = ["gather_from_weights.cc"],
    hdrs = ["gather_from_weights.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:calls",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
        "//framework/ops:gather_ops",
        "//framework/weights:weight",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "grow_caches_in_place",
    srcs = ["grow_caches_in_place.cc"],
    hdrs = ["grow_caches_in_place.h"],
    deps = [
        ":fused_call_builder",
        ":operands",
        ":pass",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops:append_op",
        "//framework/ops:fused_calls",
    ],
)

cc_test(
    name = "grow_caches_in_place_test",
    size = "small",
    srcs = ["grow_caches_in_place_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//testing:attention_graphs",
        "//testing:step_counter",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_test(
    name = "hoist_invariants_test",
    size = "small",
    srcs = ["hoist_invariants_test.cc"],
    deps = [
        ":hoist_invariants",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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
        "//framework/graph:graph_builder",
        "//framework/tensor:branching",
    ],
)

cc_test(
    name = "inline_known_calls_test",
    size = "small",
    srcs = ["inline_known_calls_test.cc"],
    deps = [
        ":inline_known_calls",
        ":remove_identities",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "monotonic_extrema",
    srcs = ["monotonic_extrema.cc"],
    hdrs = ["monotonic_extrema.h"],
    deps = [
        ":operand_source",
        ":pass",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops/xla:primitives",
    ],
)

cc_test(
    name = "monotonic_extrema_test",
    size = "small",
    srcs = ["monotonic_extrema_test.cc"],
    deps = [
        ":monotonic_extrema",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "operand_source",
    srcs = ["operand_source.cc"],
    hdrs = ["operand_source.h"],
    deps = ["//framework/graph"],
)

cc_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//framework/graph",
        "//framework/graph:graph_builder",
    ],
)

cc_library(
    name = "pass",
    hdrs = ["pass.h"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//framework/execution:device",
        "//framework/graph",
        "//framework/graph:op_def",
    ],
)

cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = [
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/session:__pkg__",
    ],
    deps = [
        ":call_builder",
        ":common_subexpressions",
        ":fold_constants",
        ":fold_padding",
        ":fold_shapes",
        ":fold_space_to_batch",
        ":fold_tensordots",
        ":forward_invariants",
        ":freeze_variables",
        ":fuse_attention",
        ":fuse_normalizations",
        ":fused_call_builder",
        ":gather_from_weights",
        ":grow_caches_in_place",
        ":hoist_invariants",
        ":inline_known_calls",
        ":monotonic_extrema",
        ":pass",
        ":prune_operands",
        ":remove_identities",
        ":rescue_formulas",
        ":simplify_caches",
        ":sink_constants",
        ":skip_unread_rows",
        ":switch_to_if",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
    ],
)

cc_test(
    name = "pipeline_test",
    size = "small",
    srcs = ["pipeline_test.cc"],
    deps = [
        ":pipeline",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:random_graph",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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

cc_test(
    name = "prune_operands_test",
    size = "small",
    srcs = ["prune_operands_test.cc"],
    deps = [
        ":prune_operands",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "remove_identities",
    srcs = ["remove_identities.cc"],
    hdrs = ["remove_identities.h"],
    deps = [
        ":pass",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "remove_identities_test",
    size = "small",
    srcs = ["remove_identities_test.cc"],
    deps = [
        ":remove_identities",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "rescue_formulas",
    srcs = ["rescue_formulas.cc"],
    hdrs = ["rescue_formulas.h"],
    deps = [
        ":operand_source",
        ":pass",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops/xla:primitives",
    ],
)

cc_test(
    name = "rescue_formulas_test",
    size = "small",
    srcs = ["rescue_formulas_test.cc"],
    deps = [
        ":rescue_formulas",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "shape_queries",
    srcs = ["shape_queries.cc"],
    hdrs = ["shape_queries.h"],
    deps = [
        ":fused_call_builder",
        ":pass",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "//framework/ops:fused_calls",
        "//framework/ops:op_kinds",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "simplify_caches",
    srcs = [
        "hoist_slice.cc",
        "simplify_caches.cc",
        "update_stack_in_place.cc",
    ],
    hdrs = ["simplify_caches.h"],
    deps = [
        ":axis_slice",
        ":fused_call_builder",
        ":pass",
        ":static_shapes",
        ":symbolic_sizes",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "simplify_caches_test",
    size = "small",
    srcs = ["simplify_caches_test.cc"],
    deps = [
        "//testing:graph_text",
        "//testing:step_counter",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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

cc_test(
    name = "sink_constants_test",
    size = "small",
    srcs = ["sink_constants_test.cc"],
    deps = [
        ":sink_constants",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "skip_unread_rows",
    srcs = ["skip_unread_rows.cc"],
    hdrs = ["skip_unread_rows.h"],
    deps = [
        ":axis_slice",
        ":fused_call_builder",
        ":pass",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//framework/ops:op_kinds",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_test(
    name = "skip_unread_rows_test",
    size = "small",
    srcs = ["skip_unread_rows_test.cc"],
    deps = [
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "static_shapes",
    srcs = ["static_shapes.cc"],
    hdrs = ["static_shapes.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/legalize:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//framework/ops:__subpackages__",
    ],
    deps = [
        "//common_runtime/executor:step_frame",
        "//common_runtime/graph:calls",
        "//framework/base:errors",
        "//framework/execution:device",
        "//framework/graph",
        "//framework/graph:shape_context",
        "//framework/ops:value_ops",
        "@runnel_absl//absl/container:flat_hash_map",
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
        "//framework/graph:graph_builder",
    ],
)

cc_test(
    name = "switch_to_if_test",
    size = "small",
    srcs = ["switch_to_if_test.cc"],
    deps = [
        ":switch_to_if",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "share_constants",
    srcs = ["share_constants.cc"],
    hdrs = ["share_constants.h"],
    visibility = ["//common_runtime/session:__pkg__"],
    deps = [
        "//common_runtime/graph:calls",
        "//framework/graph",
        "//framework/weights:weight_store",
    ],
)

cc_library(
    name = "symbolic_sizes",
    srcs = ["symbolic_sizes.cc"],
    hdrs = ["symbolic_sizes.h"],
    deps = [
        ":axis_slice",
        ":static_shapes",
        "//framework/graph:graph_builder",
    ],
)

cc_library(
    name = "weight_views",
    srcs = ["weight_views.cc"],
    hdrs = ["weight_views.h"],
    deps = [
        ":static_shapes",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/ops/math:levels",
        "//framework/weights:weight",
    ],
)

load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "append_op",
    srcs = ["append_op.cc"],
    hdrs = ["append_op.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/cpu:__pkg__",
    ],
    deps = [
        ":block_copy",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "axis_plan",
    hdrs = ["axis_plan.h"],
    visibility = [
        "//framework/ops/grouping:__pkg__",
        "//framework/ops/math:__pkg__",
        "//framework/ops/quantized:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["//framework/tensor:shape"],
)

cc_library(
    name = "block_copy",
    srcs = ["block_copy.cc"],
    hdrs = ["block_copy.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//framework/ops/array:__pkg__",
        "//framework/ops/xla:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/tensor:shape",
        "@runnel_absl//absl/container:inlined_vector",
    ],
)

cc_library(
    name = "broadcast_plan",
    srcs = ["broadcast_plan.cc"],
    hdrs = ["broadcast_plan.h"],
    visibility = [
        "//framework/ops/linalg:__pkg__",
        "//framework/ops/quantized:__pkg__",
        "//framework/ops/strings:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["//framework/tensor:shape"],
)

cc_library(
    name = "core_ops",
    srcs = [
        "batch_norm_ops.cc",
        "cast_ops.cc",
        "control_flow_ops.cc",
        "file_ops.cc",
        "fused_ops.cc",
        "join_ops.cc",
        "list_ops.cc",
        "pad_ops.cc",
        "rearrange_ops.cc",
        "reshape_ops.cc",
    ],
    hdrs = ["core_ops.h"],
    deps = [
        ":axis_plan",
        ":block_copy",
        ":broadcast_plan",
        ":typed_compositions",
        ":variable_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "convolution_ops",
    srcs = ["convolution_ops.cc"],
    hdrs = ["convolution_ops.h"],
    visibility = [
        "//compiler/lowering:__pkg__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":typed_compositions",
        ":window",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "einsum_op",
    srcs = ["einsum_op.cc"],
    hdrs = ["einsum_op.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":block_copy",
        ":matmul_ops",
        ":typed_compositions",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "elementwise_ops",
    srcs = ["elementwise_ops.cc"],
    hdrs = ["elementwise_ops.h"],
    visibility = ["//framework/ops/math:__pkg__"],
    deps = [
        ":broadcast_plan",
        ":typed_compositions",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "epilogue_ops",
    srcs = ["epilogue_ops.cc"],
    hdrs = ["epilogue_ops.h"],
    visibility = [
        "//common_runtime/legalize:__pkg__",
        "//common_runtime/passes:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "fused_calls",
    srcs = ["fused_calls.cc"],
    hdrs = ["fused_calls.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//common_runtime/passes:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler/jit:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = ["//framework/graph:op_def"],
)

cc_test(
    name = "fused_ops_test",
    size = "small",
    srcs = ["fused_ops_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "gather_ops",
    srcs = ["gather_ops.cc"],
    hdrs = ["gather_ops.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "indexing_ops",
    srcs = ["indexing_ops.cc"],
    hdrs = ["indexing_ops.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//framework/ops/grouping:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":axis_plan",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "matmul_ops",
    srcs = ["matmul_ops.cc"],
    hdrs = ["matmul_ops.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":broadcast_plan",
        ":typed_compositions",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "named_resources",
    srcs = ["named_resources.cc"],
    hdrs = ["named_resources.h"],
    visibility = [
        "//framework/ops/data:__pkg__",
        "//framework/ops/forests:__pkg__",
        "//framework/ops/lookup:__pkg__",
        "//framework/ops/retrieval:__pkg__",
    ],
    deps = [
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "op_kinds",
    hdrs = ["op_kinds.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/fusion:__pkg__",
    ],
)

cc_library(
    name = "precision",
    srcs = ["precision.cc"],
    hdrs = ["precision.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/legalize:__pkg__",
        "//common_runtime/passes:__pkg__",
        "//compiler/codegen:__pkg__",
        "//compiler/ir:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/contraction:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
    ],
    deps = [
        "//framework/graph:attr",
        "//framework/tensor:data_type",
    ],
)

cc_library(
    name = "reduction_ops",
    srcs = ["reduction_ops.cc"],
    hdrs = ["reduction_ops.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":axis_plan",
        ":typed_compositions",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/container:inlined_vector",
    ],
)

cc_library(
    name = "slice_ops",
    srcs = ["slice_ops.cc"],
    hdrs = ["slice_ops.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        ":block_copy",
        ":broadcast_plan",
        ":strided_slice",
        ":variable_ops",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "standard_ops",
    srcs = ["standard_ops.cc"],
    hdrs = ["standard_ops.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/quantized:__pkg__",
        "//kernels/cpu/text:__pkg__",
        "//kernels/onednn:__pkg__",
        "//testing:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/fuzz:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":addons",
        ":append_op",
        ":convolution_ops",
        ":core_ops",
        ":einsum_op",
        ":elementwise_ops",
        ":epilogue_ops",
        ":fused_calls",
        ":gather_ops",
        ":indexing_ops",
        ":matmul_ops",
        ":reduction_ops",
        ":shape_pattern",
        ":slice_ops",
        ":transfer_ops",
        ":value_ops",
        ":variable_ops",
        "//framework/graph:op_def",
        "//framework/ops/array:family",
        "//framework/ops/derivatives:family",
        "//framework/ops/gradients:family",
        "//framework/ops/grouping:family",
        "//framework/ops/image:family",
        "//framework/ops/linalg:family",
        "//framework/ops/lookup:family",
        "//framework/ops/math:family",
        "//framework/ops/parsing:family",
        "//framework/ops/ragged:family",
        "//framework/ops/random:family",
        "//framework/ops/sequence:family",
        "//framework/ops/signal:family",
        "//framework/ops/sparse:family",
        "//framework/ops/strings:family",
        "//framework/ops/training:family",
        "//framework/ops/xla:family",
    ] + select({
        ":minimal": [":addons_absent"],
        "//conditions:default": [":addons_present"],
    }),
)

cc_test(
    name = "standard_ops_test",
    size = "small",
    srcs = ["standard_ops_test.cc"],
    deps = [
        ":standard_ops",
        "//common_runtime/passes:static_shapes",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "strided_slice",
    hdrs = ["strided_slice.h"],
    visibility = ["//compiler/lowering:__pkg__"],
)

cc_library(
    name = "transfer_ops",
    srcs = ["transfer_ops.cc"],
    hdrs = ["transfer_ops.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/lowering:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["//framework/graph:op_def"],
)

cc_library(
    name = "value_ops",
    srcs = ["value_ops.cc"],
    hdrs = ["value_ops.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        ":typed_compositions",
        "//framework/base:errors",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
    ],
)

cc_library(
    name = "variable_ops",
    srcs = ["variable_ops.cc"],
    hdrs = ["variable_ops.h"],
    visibility = [
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/legalize:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler:__subpackages__",
        "//framework/ops/training:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":gather_ops",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "window",
    srcs = ["window.cc"],
    hdrs = ["window.h"],
    visibility = [
        "//compiler/lowering/lib:__pkg__",
        "//framework/ops/image:__pkg__",
        "//framework/ops/quantized:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:shape_context",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "shape_pattern",
    srcs = ["shape_pattern.cc"],
    hdrs = ["shape_pattern.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/gradients:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler/lowering:__pkg__",
        "//framework/ops/derivatives:__pkg__",
        "//framework/ops/gradients:__pkg__",
        "//framework/ops/sequence:__pkg__",
        "//framework/ops/text:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "typed_compositions",
    srcs = ["typed_compositions.cc"],
    hdrs = ["typed_compositions.h"],
    visibility = [
        "//framework/ops/array:__pkg__",
        "//framework/ops/derivatives:__pkg__",
        "//framework/ops/gradients:__pkg__",
        "//framework/ops/image:__pkg__",
        "//framework/ops/linalg:__pkg__",
        "//framework/ops/math:__pkg__",
        "//framework/ops/sequence:__pkg__",
        "//framework/ops/signal:__pkg__",
        "//framework/ops/sparse:__pkg__",
        "//framework/ops/xla:__pkg__",
        "//kernels/cpu/linalg:__pkg__",
    ],
    deps = [
        "//framework/graph:graph_builder",
        "//framework/tensor:data_type",
    ],
)

cc_library(
    name = "addons",
    hdrs = ["addons.h"],
    visibility = ["//tools/ops:__pkg__"],
)

cc_library(
    name = "addons_absent",
    srcs = ["addons_absent.cc"],
    deps = [":addons"],
)

cc_library(
    name = "addons_present",
    srcs = ["addons_present.cc"],
    deps = [
        ":addons",
        "//framework/ops/data:family",
        "//framework/ops/forests:family",
        "//framework/ops/quantized:family",
        "//framework/ops/retrieval:family",
        "//framework/ops/text:family",
    ],
)

config_setting(
    name = "minimal",
    define_values = {
        "runnel_jit": "off",
        "runnel_onednn": "off",
    },
    visibility = ["//kernels/cpu:__subpackages__"],
)

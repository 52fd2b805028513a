load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "core_kernels",
    srcs = [
        "batch_norm_kernel.cc",
        "check_kernels.cc",
        "copy_kernels.cc",
        "file_kernels.cc",
        "gather_kernels.cc",
        "partition_kernels.cc",
        "pattern_kernels.cc",
        "scan_kernels.cc",
        "search_kernels.cc",
        "variable_update_kernels.cc",
    ],
    hdrs = ["core_kernels.h"],
    deps = [
        ":block_copier",
        ":broadcasting",
        ":native_types",
        ":update_loops",
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/execution:kernel_registry",
        "//framework/execution:variable",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:shape_context",
        "//framework/ops:append_op",
        "//framework/ops:axis_plan",
        "//framework/ops:block_copy",
        "//framework/ops:gather_ops",
        "//framework/ops:indexing_ops",
        "//framework/ops:slice_ops",
        "//framework/ops:variable_ops",
        "//framework/platform:dispatch",
        "//framework/tensor:tensor_text",
        "//framework/weights:weight",
        "//kernels/common:output_views",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/math:binary",
        "//kernels/math:complex",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "block_copier",
    srcs = ["block_copier.cc"],
    hdrs = ["block_copier.h"],
    visibility = [
        "//kernels/cpu/array:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//framework/base:parallel",
        "//framework/ops:block_copy",
        "//framework/tensor",
    ],
)

cc_library(
    name = "broadcasting",
    srcs = ["broadcasting.cc"],
    hdrs = ["broadcasting.h"],
    visibility = [
        "//kernels/cpu/gradients:__pkg__",
        "//kernels/cpu/quantized:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
    deps = [
        "//framework/base:parallel",
        "//framework/ops:broadcast_plan",
        "//framework/tensor",
        "//kernels/cpu/simd:binary_loops",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "cast_kernel",
    srcs = ["cast_kernel.cc"],
    hdrs = ["cast_kernel.h"],
    visibility = ["//kernels/cpu/fusion:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:precision",
        "//framework/platform:dispatch",
        "//kernels/math:convert",
        "//kernels/math:narrow_floats",
    ],
)

cc_library(
    name = "contraction_kernels",
    srcs = ["contraction_kernels.cc"],
    hdrs = ["contraction_kernels.h"],
    visibility = ["//kernels/onednn:__pkg__"],
    deps = [
        ":block_copier",
        ":broadcasting",
        ":elementwise_kernels",
        ":native_types",
        ":reduction_kernels",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:einsum_op",
        "//framework/weights:weight_store",
        "//kernels/contraction",
        "//kernels/contraction:packed_weights",
        "//kernels/cpu/contraction:native_engine",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "cpu_device",
    srcs = ["cpu_device.cc"],
    hdrs = ["cpu_device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":addons",
        ":cast_kernel",
        ":contraction_kernels",
        ":core_kernels",
        ":elementwise_kernels",
        ":reduction_kernels",
        ":variant_math_kernels",
        "//framework/execution:device",
        "//kernels/common:common_kernels",
        "//kernels/contraction:fuse_epilogues",
        "//kernels/contraction:recognize_activations",
        "//kernels/cpu/array:family",
        "//kernels/cpu/contraction:native_engine",
        "//kernels/cpu/fusion:family",
        "//kernels/cpu/gradients:family",
        "//kernels/cpu/grouping:family",
        "//kernels/cpu/image:family",
        "//kernels/cpu/linalg:family",
        "//kernels/cpu/lookup:family",
        "//kernels/cpu/math:family",
        "//kernels/cpu/parsing:family",
        "//kernels/cpu/ragged:family",
        "//kernels/cpu/random:family",
        "//kernels/cpu/sequence:family",
        "//kernels/cpu/signal:family",
        "//kernels/cpu/sparse:family",
        "//kernels/cpu/strings:family",
        "//kernels/cpu/training:family",
        "//kernels/cpu/xla:family",
    ] + select({
        "//framework/ops:minimal": [":addons_absent"],
        "//conditions:default": [":addons_present"],
    }),
)

cc_library(
    name = "elementwise_kernels",
    srcs = ["elementwise_kernels.cc"],
    hdrs = ["elementwise_kernels.h"],
    visibility = [
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/cpu/math:__pkg__",
        "//kernels/onednn:__pkg__",
    ],
    deps = [
        ":broadcasting",
        ":native_types",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:epilogue_ops",
        "//framework/platform:dispatch",
        "//framework/tensor",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/cpu/simd:unary_loops",
        "//kernels/math:float_math",
    ],
)

cc_library(
    name = "native_types",
    hdrs = ["native_types.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/image:__pkg__",
        "//kernels/cpu/math:__pkg__",
        "//kernels/cpu/ragged:__pkg__",
        "//kernels/cpu/random:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
    deps = ["//framework/tensor:data_type"],
)

cc_library(
    name = "precision_device",
    srcs = ["precision_device.cc"],
    hdrs = ["precision_device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//compiler/jit:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
    ],
    deps = [
        "//framework/execution:device",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
        "//framework/ops:fused_calls",
        "//framework/ops:precision",
        "//kernels/cpu/contraction:narrow_contraction",
    ],
)

cc_library(
    name = "reduction_kernels",
    srcs = ["reduction_kernels.cc"],
    hdrs = ["reduction_kernels.h"],
    deps = [
        ":native_types",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:axis_plan",
        "//framework/ops:reduction_ops",
        "//framework/tensor",
        "//kernels/cpu/simd:reduce_loops",
    ],
)

cc_library(
    name = "variant_math_kernels",
    srcs = ["variant_math_kernels.cc"],
    hdrs = ["variant_math_kernels.h"],
    visibility = ["//kernels/cpu/gradients:__pkg__"],
    deps = [
        ":broadcasting",
        ":update_loops",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/memory:budget",
        "//framework/tensor:variant",
    ],
)

cc_library(
    name = "update_loops",
    srcs = ["update_loops.cc"],
    hdrs = ["update_loops.h"],
    visibility = ["//kernels/cpu/training:__pkg__"],
    deps = [
        ":rounded_float",
        "//framework/tensor:data_type",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/math:binary",
    ],
)

cc_library(
    name = "rounded_float",
    hdrs = ["rounded_float.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/image:__pkg__",
    ],
    deps = [
        "//framework/tensor:data_type",
        "//framework/tensor:narrow_float",
    ],
)

cc_test(
    name = "ill_formed_test",
    srcs = ["ill_formed_test.cc"],
    shard_count = 2,
    deps = [
        "//framework/ops:standard_ops",
        "//testing:child_process",
        "//testing:op_trial",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "addons",
    hdrs = ["addons.h"],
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
        "//kernels/cpu/data:family",
        "//kernels/cpu/forests:family",
        "//kernels/cpu/quantized:family",
        "//kernels/cpu/retrieval:family",
        "//kernels/cpu/text:family",
    ],
)

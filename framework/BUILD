load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "accelerator",
    hdrs = ["accelerator.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/gpu:__pkg__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":allocator",
        ":kernel_registry",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "allocator",
    srcs = ["allocator.cc"],
    hdrs = ["allocator.h"],
    visibility = [
        "//compiler/schedule:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
)

cc_library(
    name = "attr",
    srcs = ["attr.cc"],
    hdrs = ["attr.h"],
    implementation_deps = ["//framework/weights:weight"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        ":data_type",
        ":errors",
        ":shape",
        ":tensor",
        ":tensor_text",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "branching",
    srcs = ["branching.cc"],
    hdrs = ["branching.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        ":errors",
        ":tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "buffer",
    srcs = ["buffer.cc"],
    hdrs = ["buffer.h"],
    deps = [
        ":allocator",
        ":budget",
        ":data_type",
    ],
)

cc_library(
    name = "buffer_pool",
    srcs = ["buffer_pool.cc"],
    hdrs = ["buffer_pool.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//common_runtime/executor:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/contraction:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/cpu/sequence:__pkg__",
    ],
    deps = [
        ":allocator",
        ":budget",
        ":buffer",
        ":errors",
        ":size_class",
        ":tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "device_memory",
    srcs = ["device_memory.cc"],
    hdrs = ["device_memory.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":allocator",
        ":budget",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "buffer_pool_test",
    size = "small",
    srcs = ["buffer_pool_test.cc"],
    deps = [
        ":buffer_pool",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "data_type",
    srcs = ["data_type.cc"],
    hdrs = ["data_type.h"],
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//compiler:__subpackages__",
        "//framework/ops:__pkg__",
        "//framework/ops:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
        "//tools/ops:__pkg__",
    ],
)

cc_library(
    name = "device",
    hdrs = ["device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [":kernel_registry"],
)

cc_library(
    name = "errors",
    srcs = ["errors.cc"],
    hdrs = ["errors.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "function",
    srcs = ["function.cc"],
    hdrs = ["function.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        ":errors",
        ":op_def",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//framework/ops/xla:__pkg__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        ":op_def",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph_builder",
    srcs = ["graph_builder.cc"],
    hdrs = ["graph_builder.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//framework/ops:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":graph",
        ":infer_attrs",
        ":op_def",
        ":resolve",
        ":tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "kernel",
    srcs = ["kernel.cc"],
    hdrs = ["kernel.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/fusion:__pkg__",
    ],
    deps = [
        ":attr",
        ":errors",
        ":run_context",
        ":tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "kernel_registry",
    srcs = ["kernel_registry.cc"],
    hdrs = ["kernel_registry.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":data_type",
        ":errors",
        ":graph",
        ":kernel",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "narrow_float",
    srcs = ["narrow_float.cc"],
    hdrs = ["narrow_float.h"],
    visibility = [
        "//api/json:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler/ir:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/ops/xla:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/math:__pkg__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":data_type",
        "@runnel_eigen",
    ],
)

cc_library(
    name = "op_def",
    srcs = ["op_def.cc"],
    hdrs = ["op_def.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/gpu:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        ":data_type",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//compiler:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["@runnel_absl//absl/functional:function_ref"],
)

cc_library(
    name = "resolve",
    srcs = ["resolve.cc"],
    hdrs = ["resolve.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/gpu:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":errors",
        ":graph",
        ":op_def",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "resolve_test",
    size = "small",
    srcs = ["resolve_test.cc"],
    deps = [
        ":function",
        ":graph_builder",
        ":resolve",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "run_context",
    srcs = ["run_context.cc"],
    hdrs = ["run_context.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime:__pkg__",
        "//compiler:__subpackages__",
        "//kernels/cpu:__subpackages__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        ":buffer_pool",
        ":parallel",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "shape",
    srcs = ["shape.cc"],
    hdrs = ["shape.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/json:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":errors",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "shape_context",
    srcs = ["shape_context.cc"],
    hdrs = ["shape_context.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu:__subpackages__",
        "//kernels/fusion:__pkg__",
    ],
    deps = [
        ":attr",
        ":errors",
        ":shape",
        ":tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "shape_test",
    size = "small",
    srcs = ["shape_test.cc"],
    deps = [
        ":shape",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "size_class",
    hdrs = ["size_class.h"],
    visibility = ["//kernels:__subpackages__"],
)

cc_library(
    name = "stored_function",
    hdrs = ["stored_function.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//common_runtime/executor:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        ":kernel",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "stream",
    hdrs = ["stream.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":allocator",
        ":data_type",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "tensor",
    srcs = ["tensor.cc"],
    hdrs = ["tensor.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//api/json:__pkg__",
        "//api/serving:__subpackages__",
        "//common_runtime/formats:__pkg__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":allocator",
        ":buffer",
        ":data_type",
        ":errors",
        ":shape",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "tensor_test",
    size = "small",
    srcs = ["tensor_test.cc"],
    deps = [
        ":branching",
        ":narrow_float",
        ":tensor",
        ":tensor_text",
        ":variant",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "tensor_text",
    srcs = ["tensor_text.cc"],
    hdrs = ["tensor_text.h"],
    visibility = [
        "//kernels/cpu:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":narrow_float",
        ":tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "variable",
    srcs = ["variable.cc"],
    hdrs = ["variable.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":attr",
        ":errors",
        ":tensor",
        "//framework/weights:weight_store",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "variable_test",
    size = "small",
    srcs = ["variable_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":variable",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "variant",
    srcs = ["variant.cc"],
    hdrs = ["variant.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":budget",
        ":errors",
        ":shape",
        ":tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "infer_attrs",
    srcs = ["infer_attrs.cc"],
    hdrs = ["infer_attrs.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [":op_def"],
)

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "file_access",
    srcs = ["file_access.cc"],
    hdrs = ["file_access.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        ":errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "file_access_test",
    size = "small",
    srcs = ["file_access_test.cc"],
    deps = [
        ":file_access",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "resource_table",
    srcs = ["resource_table.cc"],
    hdrs = ["resource_table.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        ":tensor",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "budget",
    srcs = ["budget.cc"],
    hdrs = ["budget.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/forests:__pkg__",
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/retrieval:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":errors",
        "@runnel_absl//absl/status",
    ],
)

load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "attention_graphs",
    testonly = True,
    srcs = ["attention_graphs.cc"],
    hdrs = ["attention_graphs.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//compiler/jit:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "contraction_problem",
    testonly = True,
    srcs = ["contraction_problem.cc"],
    hdrs = ["contraction_problem.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":test_model",
        "//framework/ops:convolution_ops",
        "//framework/ops:matmul_ops",
        "//framework/weights:weight",
        "//kernels/contraction",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "each_isa",
    testonly = True,
    hdrs = ["each_isa.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = [
        "//framework/platform:dispatch",
        "@runnel_googletest//:gtest",
    ],
)

# The test programs that between them run every op, each with a filter for the tests that it needs for that.
OP_TESTS = {
    ":op_cases_test": "*",
    ":unrecorded_ops_test": "*",
    "//common_runtime/formats/stablehlo:import_test": "*.GivesWhatXlaGives*:*.ChecksShapes*",
    "//common_runtime/passes:grow_caches_in_place_test": "*",
    "//common_runtime/placement:place_test": "*.BadIndex*:*.BranchesAndSwitches*",
    "//framework/ops:fused_ops_test": "*",
    "//kernels/cpu/forests:family_test": "*",
    "//kernels/cpu/fusion:attention_test": "AttentionTest.KeepsFullyMasked*",
    "//kernels/cpu/fusion:normalization_test": "*",
    "//kernels/cpu/image:webp_test": "*",
    "//kernels/cpu/retrieval:family_test": "*.PadsABatch*:*.AGraphBuilds*",
    "//kernels/cpu/text:family_test": "NormalizeTest.*",
}

cc_test(
    name = "every_op_test",
    size = "medium",
    srcs = ["every_op_test.cc"],
    data = OP_TESTS.keys(),
    env = {"OP_TESTS": "\n".join(["$(rootpath %s) --gtest_filter='%s'" % test for test in OP_TESTS.items()])},
    deps = [
        ":model_files",
        ":op_ledger",
        ":shell",
        "//common_runtime/formats:file",
        "//framework/ops:standard_ops",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "expect",
    testonly = True,
    srcs = ["expect.cc"],
    hdrs = ["expect.h"],
    copts = ["-O0"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework:__subpackages__",
        "//kernels:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "@runnel_absl//absl/status:statusor",
        "@runnel_googletest//:gtest",
    ],
)

cc_library(
    name = "forest_files",
    testonly = True,
    srcs = ["forest_files.cc"],
    hdrs = ["forest_files.h"],
    copts = ["-O0"],
    visibility = [
        "//kernels/cpu/forests:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":message_bytes",
        "//framework/proto:forest_cc_proto",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "graph_text",
    testonly = True,
    srcs = ["graph_text.cc"],
    hdrs = ["graph_text.h"],
    copts = ["-O0"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework:__subpackages__",
        "//kernels:__subpackages__",
        "//tools/bench:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//common_runtime/formats:graph_def",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:model_graph",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
        "//framework/tensor:narrow_float",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "message_bytes",
    testonly = True,
    hdrs = ["message_bytes.h"],
    visibility = ["//kernels/cpu/retrieval:__pkg__"],
    deps = ["//common_runtime/formats:message"],
)

cc_library(
    name = "model_files",
    testonly = True,
    srcs = ["model_files.cc"],
    hdrs = ["model_files.h"],
    copts = ["-O0"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/forests:__pkg__",
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/training:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":graph_text",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:graph_def",
        "//common_runtime/formats:message",
        "//framework/ops:standard_ops",
        "//framework/proto:checkpoint_cc_proto",
        "//framework/proto:saved_model_cc_proto",
        "@runnel_crc32c",
        "@runnel_protobuf//:protobuf",
        "@runnel_snappy",
    ],
)

cc_library(
    name = "op_cases",
    testonly = True,
    srcs = ["op_cases.cc"],
    hdrs = ["op_cases.h"],
    copts = ["-O0"],
    data = glob(
        ["op_cases/*.txt"],
        allow_empty = False,
    ),
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        ":graph_text",
        ":model_files",
        ":test_model",
        "//common_runtime/formats:file",
        "//common_runtime/session:session_options",
        "//framework/graph:graph_builder",
        "//framework/ops:standard_ops",
        "//framework/tensor:narrow_float",
        "@runnel_absl//absl/cleanup",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "op_cases_test",
    size = "medium",
    srcs = ["op_cases_test.cc"],
    deps = [
        ":op_cases",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "op_ledger",
    testonly = True,
    srcs = ["op_ledger.cc"],
    hdrs = ["op_ledger.h"],
    copts = ["-O0"],
    deps = [
        "//common_runtime/executor:tracer",
        "//common_runtime/session",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "random_graph",
    testonly = True,
    srcs = ["random_graph.cc"],
    hdrs = ["random_graph.h"],
    copts = ["-O0"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
    ],
    deps = [
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "random_list_graph",
    testonly = True,
    srcs = ["random_list_graph.cc"],
    hdrs = ["random_list_graph.h"],
    copts = ["-O0"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "run_pass",
    testonly = True,
    srcs = ["run_pass.cc"],
    hdrs = ["run_pass.h"],
    copts = ["-O0"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//kernels/contraction:__pkg__",
    ],
    deps = [
        ":graph_text",
        ":test_model",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/legalize",
        "//common_runtime/passes:pass",
        "//framework/base:errors",
        "//framework/execution:device",
        "//framework/graph:resolve",
        "//framework/ops:standard_ops",
    ],
)

cc_library(
    name = "scann_parts",
    testonly = True,
    srcs = ["scann_parts.cc"],
    hdrs = ["scann_parts.h"],
    copts = ["-O0"],
    visibility = [
        "//kernels/cpu/retrieval:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":message_bytes",
        "//framework/proto:scann_cc_proto",
        "//framework/tensor",
    ],
)

cc_library(
    name = "shell",
    testonly = True,
    srcs = ["shell.cc"],
    hdrs = ["shell.h"],
    copts = ["-O0"],
    visibility = [
        "//examples:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":model_files",
        "//common_runtime/formats:file",
    ],
)

cc_library(
    name = "step_counter",
    testonly = True,
    hdrs = ["step_counter.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = ["//common_runtime/executor:tracer"],
)

cc_library(
    name = "test_model",
    testonly = True,
    srcs = ["test_model.cc"],
    hdrs = ["test_model.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//kernels:__subpackages__",
        "//tools/bench:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":graph_text",
        ":op_ledger",
        "//common_runtime/session",
        "//framework/base:errors",
        "//framework/ops:standard_ops",
        "//framework/tensor:tensor_text",
        "//kernels/cpu:cpu_device",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "random_array_graph",
    testonly = True,
    srcs = ["random_array_graph.cc"],
    hdrs = ["random_array_graph.h"],
    copts = ["-O0"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "call_op",
    testonly = True,
    srcs = ["call_op.cc"],
    hdrs = ["call_op.h"],
    visibility = [
        "//framework/ops:__subpackages__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        ":test_model",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "gradient_check",
    testonly = True,
    srcs = ["gradient_check.cc"],
    hdrs = ["gradient_check.h"],
    visibility = [
        "//common_runtime/gradients:__pkg__",
        "//kernels/cpu/gradients:__pkg__",
        "//kernels/cpu/sequence:__pkg__",
    ],
    deps = [
        ":graph_text",
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "child_process",
    testonly = True,
    srcs = ["child_process.cc"],
    hdrs = ["child_process.h"],
    visibility = [
        "//kernels/cpu:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = ["@runnel_absl//absl/functional:function_ref"],
)

cc_library(
    name = "op_trial",
    testonly = True,
    srcs = ["op_trial.cc"],
    hdrs = ["op_trial.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/cpu:__pkg__",
    ],
    deps = [
        "//common_runtime/executor:region_compiler",
        "//common_runtime/session",
        "//framework/base:errors",
        "//framework/execution:device",
        "//framework/execution:variable",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "//framework/ops:standard_ops",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "//framework/tensor:tensor_text",
        "//framework/tensor:variant",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "random_size_graph",
    testonly = True,
    srcs = ["random_size_graph.cc"],
    hdrs = ["random_size_graph.h"],
    copts = ["-O0"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":test_model",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "loop_graphs",
    testonly = True,
    srcs = ["loop_graphs.cc"],
    hdrs = ["loop_graphs.h"],
    copts = ["-O0"],
    visibility = [
        "//common_runtime/session:__pkg__",
        "//compiler:__subpackages__",
    ],
    deps = [
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "stablehlo_cases",
    testonly = True,
    srcs = ["stablehlo_cases.cc"],
    hdrs = ["stablehlo_cases.h"],
    copts = ["-O0"],
    data = ["//common_runtime/formats/stablehlo:testdata/cases.pb"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":test_model",
        "//common_runtime/formats:graph_def",
        "//common_runtime/session",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:standard_ops",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "unrecorded_ops_test",
    size = "small",
    srcs = ["unrecorded_ops_test.cc"],
    deps = [
        ":call_op",
        ":graph_text",
        ":model_files",
        ":test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "test_pipeline",
    testonly = True,
    srcs = ["test_pipeline.cc"],
    hdrs = ["test_pipeline.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = [
        ":test_model",
        "//framework/ops:standard_ops",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/strings",
    ],
)

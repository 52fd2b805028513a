load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_test(
    name = "cached_code_test",
    size = "small",
    srcs = ["cached_code_test.cc"],
    deps = [
        ":jit",
        "//framework/weights:code_cache",
        "//testing:expect",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "fused_calls_test",
    size = "small",
    srcs = ["fused_calls_test.cc"],
    deps = [
        ":jit",
        "//testing:attention_graphs",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "jit",
    srcs = ["jit.cc"],
    hdrs = ["jit.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//kernels/onednn:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":options",
        ":report",
        ":runner",
        ":site",
        ":split_plan",
        ":variable_snapshot",
        "//common_runtime/executor:region_compiler",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "jit_test",
    size = "small",
    srcs = [
        "jit_test.cc",
        "lists_test.cc",
        "tracing_test.cc",
    ],
    tags = ["concurrency"],
    deps = [
        ":jit",
        "//common_runtime/tracing",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "kernel_library",
    srcs = ["kernel_library.cc"],
    hdrs = ["kernel_library.h"],
    deps = [
        "//common_runtime/executor:frame",
        "//common_runtime/executor:plan",
        "//common_runtime/executor:step_frame",
        "//common_runtime/tracing",
        "//compiler/ir:library",
        "//framework/base:errors",
        "//framework/execution:variable",
    ],
)

cc_test(
    name = "narrow_weights_test",
    size = "small",
    srcs = ["narrow_weights_test.cc"],
    deps = [
        ":jit",
        "//framework/execution:variable",
        "//framework/tensor:narrow_float",
        "//testing:each_isa",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "native_module",
    srcs = ["native_module.cc"],
    hdrs = ["native_module.h"],
    deps = [
        "//common_runtime/tracing",
        "//compiler/codegen:loader",
        "//compiler/codegen:machine_code",
        "//compiler/codegen:program_key",
        "//compiler/ir:library",
        "//compiler/runtime:call",
        "//compiler/schedule:assign_buffers",
        "//compiler/schedule:program",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:buffer_pool",
        "//framework/execution:run_context",
        "//framework/weights:code_cache",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "options",
    hdrs = ["options.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = ["@runnel_absl//absl/status:statusor"],
)

cc_test(
    name = "precision_test",
    size = "small",
    srcs = ["precision_test.cc"],
    deps = [
        ":jit",
        "//kernels/cpu:precision_device",
        "//kernels/cpu/contraction:narrow_contraction",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    deps = [
        ":compilation",
        ":site",
        "//common_runtime/background:process_guard",
        "//common_runtime/executor:region_compiler",
        "//compiler/codegen:ptx",
        "//compiler/ir:graphviz",
        "//compiler/ir:printer",
        "//compiler/passes:pipeline",
        "//compiler/schedule:grid_nests",
        "//compiler/schedule:grid_pipeline",
        "//compiler/schedule:pipeline",
        "//compiler/schedule:printer",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = [
        ":paired_race",
        ":race",
        ":site",
        ":traffic",
        ":variable_snapshot",
        "//common_runtime/executor:frame",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/execution:kernel",
    ],
)

cc_library(
    name = "site",
    srcs = ["site.cc"],
    hdrs = ["site.h"],
    deps = [
        ":compilation",
        ":options",
        ":site_record",
        ":specialization",
        ":step_times",
        ":traffic",
        "//common_runtime/background",
        "//framework/base:log",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "site_record",
    srcs = ["site_record.cc"],
    hdrs = ["site_record.h"],
    deps = [
        ":options",
        "//common_runtime/executor:plan",
        "//compiler/lowering:signature",
        "//framework/weights:code_cache",
        "//framework/weights:weight",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "specialization",
    srcs = ["specialization.cc"],
    hdrs = ["specialization.h"],
    deps = [
        ":device_caller",
        ":kernel_library",
        ":native_module",
        ":pool_choice",
        ":variable_snapshot",
        "//compiler/lowering:lower",
        "//framework/base:errors",
        "//framework/base:parallel",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "split_plan",
    srcs = ["split_plan.cc"],
    hdrs = ["split_plan.h"],
    deps = [
        "//common_runtime/executor:last_uses",
        "//common_runtime/executor:plan",
        "//common_runtime/graph:calls",
        "//compiler/lowering:lower",
        "//framework/graph:op_def",
    ],
)

cc_library(
    name = "step_times",
    srcs = ["step_times.cc"],
    hdrs = ["step_times.h"],
    deps = [
        "//common_runtime/executor:plan",
        "//common_runtime/executor:tracer",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
        "//framework/ops:fused_calls",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "variable_snapshot",
    srcs = ["variable_snapshot.cc"],
    hdrs = ["variable_snapshot.h"],
    deps = [
        "//compiler/lowering:variables",
        "//framework/base:errors",
        "//framework/execution:accelerator",
        "//framework/execution:run_context",
        "//framework/execution:stream",
        "//framework/execution:variable",
        "//framework/memory:device_memory",
    ],
)

cc_test(
    name = "paths_test",
    size = "medium",
    srcs = ["paths_test.cc"],
    # A process for each test, since ASan is very slow once it has seen a simulated grid's fibers.
    shard_count = 31,
    deps = [
        ":device_caller",
        ":jit",
        ":kernel_library",
        ":native_module",
        ":variable_snapshot",
        "//common_runtime/executor:region_compiler",
        "//compiler/ir:evaluator",
        "//compiler/lowering:lower",
        "//compiler/lowering:slice_rules",
        "//compiler/passes:pipeline",
        "//compiler/schedule:pipeline",
        "//compiler/simulator:simulated_grid",
        "//framework/base:errors",
        "//framework/memory:device_memory",
        "//framework/weights:weight_store",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
        "//testing:graph_text",
        "//testing:random_array_graph",
        "//testing:random_graph",
        "//testing:random_list_graph",
        "//testing:random_size_graph",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "device_module",
    srcs = ["device_module.cc"],
    hdrs = ["device_module.h"],
    deps = [
        ":options",
        "//compiler/codegen:ptx",
        "//compiler/lowering:lower",
        "//compiler/schedule:grid_nests",
        "//compiler/schedule:grid_pipeline",
        "//compiler/schedule:grid_program",
        "//framework/base:errors",
        "//framework/execution:accelerator",
        "//framework/execution:stream",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "race",
    srcs = ["race.cc"],
    hdrs = ["race.h"],
)

cc_test(
    name = "race_test",
    size = "small",
    srcs = ["race_test.cc"],
    deps = [
        ":race",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "each_op_test",
    srcs = ["each_op_test.cc"],
    deps = [
        ":jit",
        "//compiler/ir:opcode",
        "//compiler/lowering:all_rules",
        "//framework/ops:standard_ops",
        "//framework/ops:variable_ops",
        "//testing:graph_text",
        "//testing:op_cases",
        "//testing:op_trial",
        "//testing:test_model",
        "//tools/ops:probe",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "pool_choice",
    srcs = ["pool_choice.cc"],
    hdrs = ["pool_choice.h"],
)

cc_test(
    name = "pool_choice_test",
    size = "small",
    srcs = ["pool_choice_test.cc"],
    deps = [
        ":pool_choice",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "compilation",
    srcs = ["compilation.cc"],
    hdrs = ["compilation.h"],
    deps = [
        ":options",
        ":specialization",
        "//common_runtime/background:process_guard",
        "//common_runtime/tracing",
        "//compiler/passes:pipeline",
        "//compiler/schedule:pipeline",
        "//framework/base:errors",
        "//framework/memory:budget",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "traffic",
    srcs = ["traffic.cc"],
    hdrs = ["traffic.h"],
)

cc_library(
    name = "paired_race",
    srcs = ["paired_race.cc"],
    hdrs = ["paired_race.h"],
)

cc_test(
    name = "paired_race_test",
    size = "small",
    srcs = ["paired_race_test.cc"],
    deps = [
        ":paired_race",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "traffic_test",
    size = "small",
    srcs = ["traffic_test.cc"],
    deps = [
        ":traffic",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "site_test",
    size = "small",
    srcs = ["site_test.cc"],
    deps = [
        ":site",
        "//common_runtime/executor:region_compiler",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "variables_test",
    size = "small",
    srcs = ["variables_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":jit",
        "//framework/execution:variable",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "device_caller",
    srcs = ["device_caller.cc"],
    hdrs = ["device_caller.h"],
    deps = [
        ":device_module",
        "//compiler/ir:library",
        "//compiler/schedule:assign_buffers",
        "//framework/base:errors",
        "//framework/execution:buffer_pool",
        "//framework/execution:run_context",
        "//framework/memory:device_memory",
        "//framework/weights:device_form",
        "//framework/weights:weight_store",
        "@runnel_absl//absl/status",
    ],
)

[cc_test(
    name = name,
    size = "medium",
    srcs = ["device_test.cc"],
    tags = tags,
    deps = [
        gpu,
        loader,
        ":jit",
        "//api/engine:gpu",
        "//api/engine:kernel_loader",
        "//testing:attention_graphs",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:loop_graphs",
        "//testing:random_array_graph",
        "//testing:random_graph",
        "//testing:random_list_graph",
        "//testing:random_size_graph",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
) for name, gpu, loader, tags in [
    ("device_test", "//api/engine:gpu_simulated", "//api/engine:kernel_loader_simulated", []),
    # It needs a GPU.
    (
        "cuda_test",
        "//api/engine:gpu_cuda",
        "//api/engine:kernel_loader_ptx",
        ["manual"],
    ),
]]

cc_test(
    name = "device_traffic_test",
    size = "small",
    srcs = ["device_traffic_test.cc"],
    deps = [
        ":jit",
        "//compiler/simulator:simulated_grid",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
        "//testing:attention_graphs",
        "//testing:expect",
        "//testing:loop_graphs",
        "//testing:test_model",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "shared_weights_test",
    size = "medium",
    srcs = ["shared_weights_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":jit",
        "//framework/execution:variable",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    deps = [
        ":elements",
        "//common_runtime/threads:machine",
        "//framework/base:errors",
        "//framework/execution:resource_table",
        "//framework/execution:run_context",
        "//framework/execution:stored_function",
        "//framework/graph:attr",
        "//framework/tensor:variant",
        "@runnel_absl//absl/functional:any_invocable",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "dataset_kernel",
    srcs = ["dataset_kernel.cc"],
    hdrs = ["dataset_kernel.h"],
    deps = [
        ":dataset",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "//framework/tensor:variant",
    ],
)

cc_library(
    name = "elements",
    srcs = ["elements.cc"],
    hdrs = ["elements.h"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:buffer_pool",
        "//framework/memory:budget",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "family",
    srcs = [
        "batch_datasets.cc",
        "family.cc",
        "file_datasets.cc",
        "iterator_kernels.cc",
        "map_datasets.cc",
        "nested_datasets.cc",
        "queue_kernels.cc",
        "random_datasets.cc",
        "reader_kernels.cc",
        "sequence_datasets.cc",
        "source_datasets.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":dataset_kernel",
        ":queue",
        ":record_file",
        ":waiting",
        "//common_runtime/threads:machine",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/execution:resource_table",
        "//framework/ops/data:queue_steps",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "//framework/tensor:variant",
        "//kernels/common:named_resource",
        "//kernels/cpu/lookup:hash_table",
        "//kernels/cpu/parsing:csv_record",
        "//kernels/cpu/random:philox",
        "//kernels/cpu/random:streams",
        "//kernels/cpu/sparse:boxed_tensor",
        "//kernels/cpu/strings:parse_element",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/cleanup",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "queue",
    srcs = ["queue.cc"],
    hdrs = ["queue.h"],
    deps = [
        ":elements",
        ":waiting",
        "//framework/base:errors",
        "//framework/execution:run_context",
        "//framework/tensor:variant",
        "//kernels/cpu/random:philox",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "record_file",
    srcs = ["record_file.cc"],
    hdrs = ["record_file.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        "//common_runtime/formats:compression",
        "//common_runtime/formats:file",
        "//common_runtime/formats:sorted_table",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/memory:budget",
        "@runnel_absl//absl/status:statusor",
        "@runnel_crc32c",
    ],
)

cc_library(
    name = "waiting",
    srcs = ["waiting.cc"],
    hdrs = ["waiting.h"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:run_context",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/cleanup",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/synchronization",
        "@runnel_absl//absl/time",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = [
        "datasets_test.cc",
        "files_test.cc",
        "iterators_test.cc",
        "queue_test.cc",
    ],
    deps = [
        "//common_runtime/formats:sorted_table",
        "//common_runtime/session:eager_context",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_pipeline",
        "@runnel_absl//absl/strings",
        "@runnel_crc32c",
        "@runnel_googletest//:gtest_main",
    ],
)

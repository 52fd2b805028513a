load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    deps = [
        ":elements",
        "//common_runtime:machine",
        "//framework:attr",
        "//framework:errors",
        "//framework:resource_table",
        "//framework:run_context",
        "//framework:stored_function",
        "//framework:variant",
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
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:op_def",
        "//framework:resolve",
        "//framework:variant",
    ],
)

cc_library(
    name = "elements",
    srcs = ["elements.cc"],
    hdrs = ["elements.h"],
    deps = [
        "//framework:budget",
        "//framework:buffer_pool",
        "//framework:errors",
        "//framework:tensor",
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
        "//common_runtime:machine",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:narrow_float",
        "//framework:parallel",
        "//framework:resource_table",
        "//framework:tensor",
        "//framework:variant",
        "//framework/ops/data:queue_steps",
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
        "//framework:errors",
        "//framework:run_context",
        "//framework:variant",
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
        "//framework:budget",
        "//framework:errors",
        "//framework:file_access",
        "@runnel_absl//absl/status:statusor",
        "@runnel_crc32c",
    ],
)

cc_library(
    name = "waiting",
    srcs = ["waiting.cc"],
    hdrs = ["waiting.h"],
    deps = [
        "//framework:errors",
        "//framework:run_context",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/cleanup",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/synchronization",
        "@runnel_absl//absl/time",
    ],
)

cc_library(
    name = "test_pipeline",
    testonly = True,
    srcs = ["test_pipeline.cc"],
    hdrs = ["test_pipeline.h"],
    deps = [
        "//framework:tensor_text",
        "//framework/ops:standard_ops",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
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
        ":test_pipeline",
        "//common_runtime:eager_context",
        "//common_runtime/formats:sorted_table",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "@runnel_absl//absl/strings",
        "@runnel_crc32c",
        "@runnel_googletest//:gtest_main",
    ],
)

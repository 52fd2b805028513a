load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "code",
    srcs = ["code.cc"],
    hdrs = ["code.h"],
    deps = [
        "//framework/tensor:data_type",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_llvm//llvm:Core",  # keep
        "@runnel_llvm//llvm:headers",
    ],
)

cc_test(
    name = "cpu_code_test",
    size = "small",
    srcs = ["cpu_code_test.cc"],
    deps = [
        ":llvm_handles",
        ":loader",
        ":machine_code",
        ":program_emitter",
        ":program_key",
        "//compiler/ir:parser",
        "//compiler/schedule:assign_buffers",
        "//compiler/schedule:pipeline",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "element_emitter",
    srcs = ["element_emitter.cc"],
    hdrs = ["element_emitter.h"],
    deps = [
        ":code",
        ":elementwise",
        ":memory",
        "//compiler/ir:elements",
        "//compiler/schedule:nest",
        "//compiler/schedule:program",
        "//compiler/schedule:target",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "elementwise",
    srcs = ["elementwise.cc"],
    hdrs = ["elementwise.h"],
    deps = [
        ":code",
        "//compiler/ir:elements",
        "//compiler/ir:opcode",
        "//framework/ops:precision",
        "//framework/tensor",
        "//kernels/math:float_math",
        "//kernels/math:narrow_floats",
    ],
)

cc_library(
    name = "llvm_handles",
    hdrs = ["llvm_handles.h"],
    deps = [
        "@runnel_absl//absl/status",
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":program_emitter",
        ":system_functions",
        "//compiler/runtime:call",
        "//framework/base:errors",
        "//framework/memory:budget",
        "//framework/platform:relocation",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "machine_code",
    srcs = ["machine_code.cc"],
    hdrs = ["machine_code.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":cpu_backends",
        ":llvm_handles",
        ":machine",
        ":program_emitter",
        ":translate",
        "//compiler/schedule:program",
        "//compiler/schedule:target",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = ["memory.h"],
    deps = [
        ":code",
        "//compiler/schedule:program",
    ],
)

cc_library(
    name = "matmul_emitter",
    srcs = ["matmul_emitter.cc"],
    hdrs = ["matmul_emitter.h"],
    deps = [
        ":element_emitter",
        ":memory",
        "//compiler/schedule:nest",
        "//compiler/schedule:program",
        "//compiler/schedule:target",
    ],
)

cc_library(
    name = "program_emitter",
    srcs = ["program_emitter.cc"],
    hdrs = ["program_emitter.h"],
    visibility = [
        "//compiler/simulator:__pkg__",
    ],
    deps = [
        ":call_memory",
        ":element_emitter",
        ":matmul_emitter",
        "//compiler/runtime:call",
        "//compiler/schedule:nest",
        "//compiler/schedule:program",
        "//compiler/schedule:target",
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "program_key",
    srcs = ["program_key.cc"],
    hdrs = ["program_key.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        ":call_memory",
        ":machine_code",
        "//compiler/schedule:program",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "system_functions",
    srcs = ["system_functions.cc"],
    hdrs = ["system_functions.h"],
)

cc_library(
    name = "translate",
    srcs = ["translate.cc"],
    hdrs = ["translate.h"],
    visibility = [
        "//compiler/simulator:__pkg__",
    ],
    deps = [
        ":llvm_handles",
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_llvm//llvm:Passes",  # keep
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":llvm_handles",
        "//compiler/schedule:target",
        "//framework/platform:architecture",
        "@runnel_absl//absl/strings",
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "cpu_backends",
    srcs = ["cpu_backends.cc"],
    hdrs = ["cpu_backends.h"],
    visibility = ["//compiler/simulator:__pkg__"],
    deps = [
        ":machine",
        ":translate",
        "@runnel_llvm//llvm:AArch64CodeGen",  # keep
        "@runnel_llvm//llvm:X86CodeGen",  # keep
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "ptx",
    srcs = ["ptx.cc"],
    hdrs = ["ptx.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        ":grid_emitter",
        ":memory",
        ":translate",
        "//compiler/schedule:grid_program",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_llvm//llvm:NVPTXCodeGen",
        "@runnel_llvm//llvm:headers",
    ],
)

cc_library(
    name = "call_memory",
    srcs = ["call_memory.cc"],
    hdrs = ["call_memory.h"],
    visibility = [
        "//compiler/simulator:__pkg__",
    ],
    deps = [
        ":memory",
        "//compiler/runtime:call",
    ],
)

cc_library(
    name = "grid_dialect",
    hdrs = ["grid_dialect.h"],
    deps = [
        ":code",
        "//compiler/schedule:grid_program",
    ],
)

cc_library(
    name = "grid_emitter",
    srcs = ["grid_emitter.cc"],
    hdrs = ["grid_emitter.h"],
    visibility = [
        "//compiler/simulator:__pkg__",
    ],
    deps = [
        ":grid_dialect",
        ":grid_nest_emitter",
        ":grid_team",
        ":memory",
    ],
)

cc_library(
    name = "grid_nest_emitter",
    srcs = ["grid_nest_emitter.cc"],
    hdrs = ["grid_nest_emitter.h"],
    deps = [
        ":element_emitter",
        ":elementwise",
        ":grid_dialect",
        ":grid_team",
        ":memory",
        "//compiler/ir:elements",
        "//compiler/schedule:grid_nests",
        "//compiler/schedule:nest",
    ],
)

cc_library(
    name = "grid_team",
    srcs = ["grid_team.cc"],
    hdrs = ["grid_team.h"],
    deps = [
        ":elementwise",
        ":grid_dialect",
        ":memory",
    ],
)

cc_test(
    name = "ptx_test",
    size = "small",
    srcs = ["ptx_test.cc"],
    deps = [
        ":ptx",
        "//compiler/ir:parser",
        "//compiler/schedule:grid_nests",
        "//compiler/schedule:grid_pipeline",
        "//testing:expect",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

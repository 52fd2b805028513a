load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "simulated_grid",
    srcs = ["simulated_grid.cc"],
    hdrs = ["simulated_grid.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        "//compiler/codegen:call_memory",
        "//compiler/codegen:cpu_backends",
        "//compiler/codegen:grid_emitter",
        "//compiler/codegen:loader",
        "//compiler/codegen:program_emitter",
        "//compiler/codegen:translate",
        "//compiler/schedule:grid_program",
        "//framework/base:errors",
        "//kernels/gpu/simulator:host_execution",
        "@runnel_absl//absl/status:statusor",
    ],
)

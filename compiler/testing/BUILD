load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "simulated_grid",
    testonly = True,
    srcs = ["simulated_grid.cc"],
    hdrs = ["simulated_grid.h"],
    copts = ["-O0"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        "//compiler/codegen:call_memory",
        "//compiler/codegen:grid_emitter",
        "//compiler/codegen:loader",
        "//compiler/codegen:program_emitter",
        "//compiler/codegen:translate",
        "//compiler/schedule:grid_program",
        "//framework:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

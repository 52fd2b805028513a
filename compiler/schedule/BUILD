load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "assign_buffers",
    srcs = ["assign_buffers.cc"],
    hdrs = ["assign_buffers.h"],
    visibility = [
        "//compiler/aot:__pkg__",
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        ":liveness",
        ":nest",
        ":program",
        "//framework/memory:allocator",
    ],
)

cc_library(
    name = "coalesce",
    srcs = ["coalesce.cc"],
    hdrs = ["coalesce.h"],
    deps = [
        ":liveness",
        ":nest",
        ":program",
    ],
)

cc_library(
    name = "collapse_axes",
    srcs = ["collapse_axes.cc"],
    hdrs = ["collapse_axes.h"],
    deps = [
        ":nest",
        ":program",
    ],
)

cc_library(
    name = "form_nests",
    srcs = ["form_nests.cc"],
    hdrs = ["form_nests.h"],
    deps = [
        ":nest",
        ":program",
        "//compiler/ir",
        "//compiler/ir:aliases",
    ],
)

cc_library(
    name = "group_rows",
    srcs = ["group_rows.cc"],
    hdrs = ["group_rows.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
        ":nest",
        ":row_groups",
    ],
)

cc_library(
    name = "group_tasks",
    srcs = ["group_tasks.cc"],
    hdrs = ["group_tasks.h"],
    deps = [
        ":nest",
        ":program",
        ":row_groups",
        ":target",
    ],
)

cc_library(
    name = "liveness",
    srcs = ["liveness.cc"],
    hdrs = ["liveness.h"],
    deps = [
        ":buffer_set",
        ":nest",
        ":program",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "merge_nests",
    srcs = ["merge_nests.cc"],
    hdrs = ["merge_nests.h"],
    deps = [
        ":nest",
        ":program",
    ],
)

cc_library(
    name = "nest",
    srcs = ["nest.cc"],
    hdrs = ["nest.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":program",
        ":target",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":assign_buffers",
        ":coalesce",
        ":collapse_axes",
        ":form_nests",
        ":group_tasks",
        ":liveness",
        ":merge_nests",
        ":outline_routines",
        ":pack_weights",
        ":program",
        ":target",
        ":tile_matmuls",
        "//compiler/ir",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "plan_prefetches",
    srcs = ["plan_prefetches.cc"],
    hdrs = ["plan_prefetches.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
    ],
)

cc_library(
    name = "printer",
    srcs = ["printer.cc"],
    hdrs = ["printer.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":grid_program",
        ":nest",
        ":program",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//compiler/ir",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "row_groups",
    srcs = ["row_groups.cc"],
    hdrs = ["row_groups.h"],
    deps = [
        ":nest",
        ":program",
    ],
)

cc_library(
    name = "target",
    hdrs = ["target.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//framework/tensor:data_type"],
)

cc_library(
    name = "tile_matmuls",
    srcs = ["tile_matmuls.cc"],
    hdrs = ["tile_matmuls.h"],
    deps = [
        ":nest",
        ":pack_weights",
        ":program",
        ":target",
        "//compiler/ir:elements",
        "//framework/base:errors",
        "//framework/weights:panels",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "grid_pipeline",
    srcs = ["grid_pipeline.cc"],
    hdrs = ["grid_pipeline.h"],
    visibility = [
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        ":assign_buffers",
        ":choose_teams",
        ":collapse_axes",
        ":form_kernels",
        ":grid_nests",
        ":grid_program",
        ":group_rows",
        ":nest",
        ":pipeline",
        ":place_barriers",
        ":plan_prefetches",
        ":sink_producers",
        ":split_matmuls",
        ":split_reductions",
        ":spread_nests",
        "//compiler/ir",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "grid_program",
    hdrs = ["grid_program.h"],
    visibility = [
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
        "//compiler/simulator:__pkg__",
    ],
    deps = [":program"],
)

cc_library(
    name = "pack_weights",
    srcs = ["pack_weights.cc"],
    hdrs = ["pack_weights.h"],
    deps = [
        ":nest",
        ":program",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/weights:panels",
        "//framework/weights:weight",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "place_barriers",
    srcs = ["place_barriers.cc"],
    hdrs = ["place_barriers.h"],
    deps = [
        ":grid_program",
        ":nest",
    ],
)

cc_library(
    name = "spread_nests",
    srcs = ["spread_nests.cc"],
    hdrs = ["spread_nests.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
        ":liveness",
        ":nest",
    ],
)

cc_library(
    name = "outline_routines",
    srcs = ["outline_routines.cc"],
    hdrs = ["outline_routines.h"],
    deps = [
        ":nest",
        ":program",
    ],
)

cc_test(
    name = "pipeline_test",
    size = "small",
    srcs = [
        "pipeline_test.cc",
        "stages_test.cc",
    ],
    deps = [
        ":assign_buffers",
        ":coalesce",
        ":collapse_axes",
        ":form_nests",
        ":group_tasks",
        ":liveness",
        ":merge_nests",
        ":nest",
        ":outline_routines",
        ":pipeline",
        ":printer",
        ":tile_matmuls",
        "//compiler/ir:parser",
        "//compiler/passes:pipeline",
        "//testing:graph_text",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "buffer_set",
    hdrs = ["buffer_set.h"],
)

cc_library(
    name = "choose_teams",
    srcs = ["choose_teams.cc"],
    hdrs = ["choose_teams.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
        ":nest",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "form_kernels",
    srcs = ["form_kernels.cc"],
    hdrs = ["form_kernels.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
        ":liveness",
        ":nest",
    ],
)

cc_library(
    name = "grid_nests",
    srcs = ["grid_nests.cc"],
    hdrs = ["grid_nests.h"],
    visibility = [
        "//compiler/codegen:__pkg__",
        "//compiler/jit:__pkg__",
    ],
    deps = [
        ":nest",
        ":program",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "sink_producers",
    srcs = ["sink_producers.cc"],
    hdrs = ["sink_producers.h"],
    deps = [
        ":grid_nests",
        ":nest",
        ":program",
    ],
)

cc_library(
    name = "split_matmuls",
    srcs = ["split_matmuls.cc"],
    hdrs = ["split_matmuls.h"],
    deps = [
        ":choose_teams",
        ":grid_nests",
        ":grid_program",
        ":nest",
    ],
)

cc_library(
    name = "split_reductions",
    srcs = ["split_reductions.cc"],
    hdrs = ["split_reductions.h"],
    deps = [
        ":grid_nests",
        ":grid_program",
        ":nest",
    ],
)

load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "batch_norm",
    hdrs = ["batch_norm.h"],
    deps = [
        ":reduce",
        ":team",
    ],
)

cc_library(
    name = "cast",
    hdrs = ["cast.h"],
    deps = [
        ":intrinsics",
        ":type_list",
        "//kernels/math:convert",
    ],
)

cc_library(
    name = "contraction",
    hdrs = ["contraction.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":geometry",
        ":intrinsics",
        ":reduce",
        ":team",
        ":type_list",
        "//kernels/math:unary",
    ],
)

cc_library(
    name = "elementwise",
    hdrs = ["elementwise.h"],
    deps = [
        ":fault",
        ":type_list",
        ":walk",
        "//kernels/math:binary",
        "//kernels/math:unary",
    ],
)

cc_library(
    name = "fault",
    hdrs = ["fault.h"],
    visibility = ["//kernels/gpu/runtime:__pkg__"],
    deps = [":intrinsics"],
)

cc_library(
    name = "geometry",
    hdrs = ["geometry.h"],
    visibility = ["//kernels/gpu:__pkg__"],
    deps = ["//kernels/math:elementwise"],
)

cc_library(
    name = "guard",
    hdrs = ["guard.h"],
    visibility = ["//kernels/gpu/runtime:__pkg__"],
    deps = [":fault"],
)

cc_library(
    name = "image",
    hdrs = ["image.h"],
    deps = [
        ":geometry",
        "//kernels/math:binary",
        "//kernels/math:sampler",
    ],
)

cc_library(
    name = "indexing",
    hdrs = ["indexing.h"],
    deps = [
        ":fault",
        ":intrinsics",
        ":type_list",
        "//kernels/math:binary",
    ],
)

cc_library(
    name = "intrinsics",
    hdrs = ["intrinsics.h"],
    deps = [
        "//kernels/math:binary",
        "//kernels/math:elementwise",
    ],
)

cc_library(
    name = "move",
    hdrs = ["move.h"],
    visibility = ["//kernels/gpu/runtime:__pkg__"],
    deps = [":walk"],
)

cc_library(
    name = "functors",
    hdrs = ["functors.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":batch_norm",
        ":cast",
        ":contraction",
        ":elementwise",
        ":guard",
        ":image",
        ":indexing",
        ":move",
        ":reduce",
        ":type_list",
    ],
)

cc_library(
    name = "reduce",
    hdrs = ["reduce.h"],
    deps = [
        ":team",
        ":type_list",
        "//kernels/math:binary",
        "//kernels/math:float_math",
    ],
)

cc_library(
    name = "team",
    hdrs = ["team.h"],
    visibility = ["//kernels:__subpackages__"],
)

cc_library(
    name = "type_list",
    hdrs = ["type_list.h"],
    deps = ["//kernels/math:elementwise"],
)

cc_library(
    name = "walk",
    hdrs = ["walk.h"],
    visibility = ["//kernels/gpu:__pkg__"],
    deps = ["//kernels/math:elementwise"],
)

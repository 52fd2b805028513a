cc_library(
    name = "binary",
    hdrs = ["binary.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [":float_math"],
)

cc_library(
    name = "float_math",
    hdrs = ["float_math.h"],
    visibility = ["//kernels/cpu:__pkg__"],
)

cc_library(
    name = "unary",
    hdrs = ["unary.h"],
    visibility = ["//kernels/cpu/simd:__pkg__"],
    deps = [":float_math"],
)

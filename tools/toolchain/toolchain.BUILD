load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("%{config}", "toolchain_config")

package(default_visibility = ["//visibility:public"])

exports_files([
    "bin/llvm-nm",
    "bin/llvm-strip",
    "cuda/g++",
    "packaging/patchelf",
])

filegroup(
    name = "files",
    srcs = glob(["bin/*"]) + ["packages"],
)

filegroup(
    name = "compiler_files",
    srcs = glob([
        "clang/include/**",
        "clang/share/**",
        "gcc/include/c++/**",
        "sysroot/usr/include/**",
    ]) + [
        "module.modulemap",
        ":files",
    ],
)

filegroup(
    name = "linker_files",
    srcs = glob([
        "clang/lib/**",
        "gcc/*.a",
        "gcc/*.o",
        "gcc/libgcc_s.so*",
        "gcc/libstdc++.so*",
        "sysroot/lib64/*.*",
        "sysroot/usr/lib64/*.*",
    ]) + [":files"],
)

filegroup(
    name = "all_files",
    srcs = [
        ":compiler_files",
        ":linker_files",
    ],
)

IS_ARM = "%{cpu}" == "aarch64"

# conda's clang.cfg would put the whole environment on the include path and an
# absolute rpath in every binary.
DRIVER_FLAGS = [
    "--no-default-config",
    "-no-canonical-prefixes",
    "-resource-dir=%{root}/clang",
] + (["--target=%{triple}"] if IS_ARM else [])

ARM_COMPILE_FLAGS = [
    # These two give the results of x86-64, where plain code has no fused multiply-add. The vector loops ask for it.
    "-fsigned-char",
    "-ffp-contract=off",
    # Atomics use the instructions of Armv8.1 where the processor has them.
    "-moutline-atomics",
]

toolchain_config(
    name = "config",
    abi_libc_version = "2.28",
    abi_version = "gnu",
    builtin_sysroot = "%{root}/sysroot",
    compile_flags = DRIVER_FLAGS + [
        "-Wall",
        # Using a guarded member without its mutex is an error.
        "-Werror=thread-safety",
        "-fstack-protector",
        # Nothing reads errno, and setting it keeps sqrt from vectorizing.
        "-fno-math-errno",
        # Integer tensors wrap on overflow, as they do in TensorFlow.
        "-fwrapv",
        "-fvisibility=hidden",
        # Vectors pass only between functions that are inlined into one another.
        "-Wno-psabi",
        # A loop that is marked for vectors stays scalar for the element types that cannot be.
        "-Wno-pass-failed",
        "-ffunction-sections",
        "-fdata-sections",
        "-fdebug-compilation-dir=.",
    ] + (ARM_COMPILE_FLAGS if IS_ARM else []),
    compiler = "clang",
    cpu = "aarch64" if IS_ARM else "k8",
    cxx_builtin_include_directories = ["%workspace%/%{root}/" + d for d in [
        "gcc/include/c++",
        "clang",
        "sysroot/usr/include",
    ]] + [
        # How a precompiled header names the files that it holds.
        "/proc/self/cwd",
    ],
    # Clang 18+ mangles some templates unlike the GCC that built the libraries.
    cxx_flags = [
        "-std=c++20",
        "-fclang-abi-compat=17",
        "-nostdinc++",
        "-isystem%{root}/gcc/include/c++",
        "-isystem%{root}/gcc/include/c++/%{triple}",
    ],
    dbg_compile_flags = ["-g"],
    host_system_name = "%{triple}",
    layering_check_flags = [
        "-Xclang",
        "-fno-cxx-modules",
    ],
    link_flags = DRIVER_FLAGS + [
        "--driver-mode=g++",
        "--ld-path=%{root}/bin/ld.lld",
        "-fuse-ld=lld",
        "-B%{root}/gcc",
        "-L%{root}/gcc",
        "-Wl,--as-needed",
        "-Wl,--gc-sections",
        # DT_RPATH, unlike DT_RUNPATH, also serves the libraries' own dependencies.
        "-Wl,--disable-new-dtags",
        "-Wl,-z,relro,-z,now",
        "-pthread",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
    ],
    supports_start_end_lib = True,
    target_libc = "glibc",
    target_system_name = "%{triple}",
    tool_paths = {
        "ar": "bin/llvm-ar",
        "cpp": "bin/clang",
        "dwp": "bin/llvm-dwp",
        "gcc": "bin/clang",
        "gcov": "bin/llvm-profdata",
        "ld": "bin/ld.lld",
        "llvm-cov": "bin/llvm-cov",
        "llvm-profdata": "bin/llvm-profdata",
        "nm": "bin/llvm-nm",
        "objcopy": "bin/llvm-objcopy",
        "objdump": "bin/llvm-objdump",
        "strip": "bin/llvm-strip",
    },
    toolchain_identifier = "runnel-clang",
    unfiltered_compile_flags = [
        "-Wno-builtin-macro-redefined",
        "-D__DATE__=\"redacted\"",
        "-D__TIME__=\"redacted\"",
        "-D__TIMESTAMP__=\"redacted\"",
    ],
)

cc_toolchain(
    name = "clang_toolchain",
    all_files = ":all_files",
    ar_files = ":files",
    as_files = ":files",
    compiler_files = ":compiler_files",
    dwp_files = ":files",
    linker_files = ":linker_files",
    module_map = "module.modulemap",
    objcopy_files = ":files",
    strip_files = ":files",
    supports_param_files = True,
    toolchain_config = ":config",
)

THIS_MACHINE = [
    "@platforms//cpu:%{host_cpu}",
    "@platforms//os:linux",
]

toolchain(
    name = "toolchain",
    exec_compatible_with = THIS_MACHINE,
    target_compatible_with = THIS_MACHINE,
    toolchain = ":clang_toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

# Declaring it here keeps a build for this machine from fetching anything for Arm.
toolchain(
    name = "cross_toolchain",
    exec_compatible_with = [
        "@platforms//cpu:x86_64",
        "@platforms//os:linux",
    ],
    target_compatible_with = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
    toolchain = "@runnel_toolchain_aarch64//:clang_toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

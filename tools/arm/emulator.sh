# shellcheck shell=bash
# Sets up QEMU, to run what --config=aarch64 builds. Source this file, after tools/environment.sh.
#
#   host, cross  are the prefixes of this machine's tools, and of the libraries for Arm.
#   emulate      is an array, the command that runs an Arm program. $QEMU_CPU names a processor, by default the newest.

arm_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
host=${RUNNEL_CONDA_PREFIX:-$(environment_for "$arm_folder/../../third_party/conda/packages.txt")}
cross=$("$arm_folder/../../third_party/aarch64/environment" "$host")
qemu=$(environment_for "$arm_folder/qemu.txt")/bin/qemu-execve-aarch64
# Emulating the newest processor's pointer authentication would take most of the time.
# shellcheck disable=SC2034
emulate=(env "QEMU_EXECVE=$qemu" "QEMU_LD_PREFIX=$cross/aarch64-conda-linux-gnu/sysroot" "QEMU_CPU=${QEMU_CPU:-max,pauth=off}" "$qemu")

# Prints the path of a Python for Arm that has NumPy.
arm_python() { echo "$(environment_for "$arm_folder/python.txt" linux-aarch64)/bin/python"; }

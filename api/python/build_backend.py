"""The hooks through which pip builds the package from a checkout, as PEP 517 defines them."""

import shutil
import subprocess
import tempfile
from pathlib import Path


class UnsupportedOperation(Exception):
    """PEP 517 has a front end build the wheel directly when it meets this."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Runnel has no source distribution; build its wheel from a checkout")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip deletes its clone afterwards, so Bazel must leave no server or outputs behind for that folder.
    with tempfile.TemporaryDirectory() as scratch:
        bazel = ["tools/bazel", "--batch", f"--output_base={scratch}/base"]
        subprocess.run([*bazel, "build", f"--symlink_prefix={scratch}/", "//api/python:wheel"], check=True)
        [wheel] = Path(scratch, "bin/api/python").glob("*.whl")
        shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
        return wheel.name

#!/usr/bin/env python3
"""Writes compile_commands.json, for clangd and other tools. Arguments, such as --config=cuda, go to Bazel."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def bazel(*arguments: str) -> str:
    return subprocess.check_output([ROOT / "tools/bazel", *arguments], cwd=ROOT, text=True)


def main() -> None:
    # Module maps exist only once a target is built, and an editor has no use for them.
    flags = ["--features=-layering_check", "--features=-module_maps", *sys.argv[1:]]
    graph = json.loads(bazel("aquery", *flags, "--output=jsonproto", 'mnemonic("CppCompile", //...)'))
    # Leaves the generated headers, and the links to all dependencies, in the execution root.
    bazel("build", *sys.argv[1:], "--output_groups=compilation_prerequisites_INTERNAL_", "//...")
    directory = bazel("info", "execution_root").strip()
    commands = []
    for action in graph["actions"]:
        arguments = action["arguments"]
        source = ROOT / arguments[arguments.index("-c") + 1]
        if source.exists():
            commands.append({"directory": directory, "file": str(source), "arguments": arguments})
    (ROOT / "compile_commands.json").write_text(json.dumps(commands, indent=1))


if __name__ == "__main__":
    main()

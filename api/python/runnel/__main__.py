"""The `runnel` command, which is part of the library."""

import ctypes
import os
import signal
import sys

from runnel._library import library


def main() -> int:
    # Python would notice an interrupt only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = [b"runnel", *map(os.fsencode, sys.argv[1:])]
    return int(library.runnel_command_main(len(arguments), (ctypes.c_char_p * (len(arguments) + 1))(*arguments)))


if __name__ == "__main__":
    sys.exit(main())

"""The release's number, for the command, the archive and the wheel."""

VERSION = "0.2.0"

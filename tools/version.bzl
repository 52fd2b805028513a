"""The release's number, for the command and the wheel."""

VERSION = "0.1.0"

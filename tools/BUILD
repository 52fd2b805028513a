exports_files(["bundle.bzl"])

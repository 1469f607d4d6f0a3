workspace(name = "waitscope")

load("//reports/html/page:modules.bzl", "page_modules")
load("//third_party:system.bzl", "system_headers")

# Bazel would download these even for plain C++, so each has a local stand-in. Bazel 4 needs
# rules_java, and Bazel 7 rules_python and bazel_skylib.
local_repository(
    name = "rules_cc",
    path = "third_party/rules_cc",
)

local_repository(
    name = "rules_java",
    path = "/usr/share/bazel/rules/java",
)

local_repository(
    name = "rules_python",
    path = "third_party/rules_python",
)

local_repository(
    name = "bazel_skylib",
    path = "/usr/share/bazel/tools/skylib",
)

local_repository(
    name = "remote_coverage_tools",
    path = "third_party/remote_coverage_tools",
)

system_headers(
    name = "mpich",
    find = ["pkg-config", "--variable=includedir", "mpich"],
    headers = ["mpi.h", "mpi_proto.h", "mpio.h"],
)

# tools/setup unpacks it there.
system_headers(
    name = "openmpi",
    find = ["sh", "-c", "echo ~/.cache/waitscope/stacks/openmpi/include"],
    headers = ["mpi.h", "mpi_portable_platform.h"],
)

system_headers(
    name = "ompt",
    find = ["clang-19", "-print-file-name=include"],
    headers = ["omp-tools.h"],
)

page_modules(name = "page_modules")

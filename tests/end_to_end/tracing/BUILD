load("//tests:rules.bzl", "end_to_end_test")

cc_library(
    name = "traced",
    testonly = True,
    srcs = ["traced.cc"],
    hdrs = ["traced.h"],
    copts = ["-O0"],
    data = ["read_trace.py"],
    deps = ["//tests/harness"],
)

end_to_end_test(
    name = "mpi",
    srcs = ["mpi_test.cc"],
    tags = ["mpi"],
    deps = [":traced"],
)

end_to_end_test(
    name = "tracing",
    srcs = [
        "limits_test.cc",
        "threads_test.cc",
    ],
    deps = [":traced"],
)

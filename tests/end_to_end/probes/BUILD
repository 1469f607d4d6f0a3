load("//tests:rules.bzl", "end_to_end_test")

cc_library(
    name = "recorded",
    testonly = True,
    srcs = ["recorded.cc"],
    hdrs = ["recorded.h"],
    copts = ["-O0"],
    deps = ["//tests/harness"],
)

end_to_end_test(
    name = "counters",
    srcs = ["counters_test.cc"],
    tags = ["conda"],
    deps = [":recorded"],
)

end_to_end_test(
    name = "probes",
    srcs = [
        "heap_test.cc",
        "io_test.cc",
        "threads_test.cc",
    ],
    deps = [":recorded"],
)

load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "mpi",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    tags = ["mpi"],
    deps = ["//aggregator/merge"],
)

load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "openmp",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
)

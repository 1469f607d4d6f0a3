load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "exports",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = glob(["*.py"]),
)

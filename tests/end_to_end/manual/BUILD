load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "manual",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = glob(["stand_ins/*"]) + [
        "//:LICENSE",
        "//:README.md",
        "//docs",
        "//examples",
    ],
)

load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "user_regions",
    srcs = [
        "filter_test.cc",
        "user_regions_test.cc",
    ],
    tags = ["conda"],
    deps = ["//support"],
)

load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "options_page",
    srcs = ["options_page_test.cc"],
    data = ["//docs:options.md"],
)

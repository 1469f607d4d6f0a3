load("//tests:rules.bzl", "unit_test")

unit_test(
    name = "options",
    srcs = ["options_test.cc"],
    deps = ["//support"],
)

unit_test(
    name = "words",
    srcs = ["words_test.cc"],
    deps = ["//support"],
)

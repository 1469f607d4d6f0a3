load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "findings",
    srcs = ["findings_test.cc"],
    # The programs plant waits of their own, which other tests on the same cores would drown.
    tags = ["exclusive"],
)

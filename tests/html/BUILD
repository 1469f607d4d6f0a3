load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "html",
    timeout = "long",
    srcs = glob(["*.cc"]),
    data = glob(["*.mjs"]) + [
        "@page_modules//:node",
        "@page_modules//:node_modules/.package-lock.json",
    ],
    deps = ["//reports/html"],
)

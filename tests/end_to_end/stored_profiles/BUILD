load("//tests:rules.bzl", "end_to_end_test")

# One profile of examples/jacobi for each released format. They are never made again.
end_to_end_test(
    name = "stored_profiles",
    srcs = ["stored_profiles_test.cc"],
    data = glob(["*.wsp"]),
)

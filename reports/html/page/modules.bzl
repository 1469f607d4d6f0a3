"""Makes the npm packages that tools/setup installed available to the build."""

_BUILD = """
package(default_visibility = ["//visibility:public"])

exports_files(["node", "node_modules/.package-lock.json"])

filegroup(
    name = "esbuild",
    srcs = glob(["node_modules/@esbuild/*/bin/esbuild"]),
)
"""

def _page_modules(repository):
    # Reading the lock file makes Bazel look again when it changes.
    repository.read(Label("//reports/html/page:package-lock.json"))
    found = repository.execute([repository.path(Label("//reports/html/page:modules")), "--find"])
    if found.return_code != 0:
        fail("The npm packages of the report page are missing; run tools/setup.")
    repository.symlink(found.stdout.strip(), "node_modules")
    repository.symlink(repository.which("node"), "node")
    repository.file("BUILD", _BUILD)

page_modules = repository_rule(implementation = _page_modules, local = True)

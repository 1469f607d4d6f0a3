"""Puts files where an installation has them."""

def configured_files(name, files):
    """Copies each value of `files` to its key, with @VERSION@ filled in."""
    for path, source in files.items():
        native.genrule(
            name = name + "_" + path.replace("/", "_"),
            srcs = [source, "//support:version.h"],
            outs = [path],
            cmd = """version=$$(grep -o '[0-9][0-9.]*' $(location //support:version.h))
                     sed "s/@VERSION@/$$version/" $(location {}) > $@""".format(source),
        )
    native.filegroup(name = name, srcs = files.keys())

def _document(context, source):
    link = context.actions.declare_file("share/doc/waitscope/" + source.short_path)
    context.actions.symlink(output = link, target_file = source)
    return link

def _installer(context):
    product = context.files.product + [
        _document(context, source)
        for source in context.files.documents
        if source.basename != "BUILD"
    ]
    script = context.actions.declare_file("install_product")
    context.actions.expand_template(
        template = context.file._template,
        output = script,
        substitutions = {"@FILES@": " ".join([file.short_path for file in product])},
        is_executable = True,
    )
    files = [script] + product
    return DefaultInfo(files = depset(files), runfiles = context.runfiles(files))

# Makes install_product, which copies the product's files, and no stale ones, to a prefix.
installer = rule(
    implementation = _installer,
    attrs = {
        "documents": attr.label_list(allow_files = True),
        "product": attr.label(),
        "_template": attr.label(default = "//packaging:install_product", allow_single_file = True),
    },
)

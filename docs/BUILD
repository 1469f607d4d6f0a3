exports_files(["options.md"])

genrule(
    name = "bundle",
    srcs = glob(["src/**"]) + [
        "tsconfig.json",
        "@page_modules//:node_modules/.package-lock.json",
    ],
    outs = ["bundle.cc"],
    cmd = """
        export NODE_PATH=$$(dirname $(location @page_modules//:node_modules/.package-lock.json))
        constant() {
          printf 'const char waitscope::html::%s[] = R"bundle(' $$1
          $(location @page_modules//:esbuild) $$2 --bundle --minify --log-level=warning \
            --target=es2022 --tsconfig=$(location tsconfig.json)
          echo ')bundle";'
        }
        {
          echo '#include "reports/html/bundle.h"'
          constant kScript $(location src/main.tsx)
          constant kStyles $(location src/styles/main.css)
        } > $@
    """,
    tools = ["@page_modules//:esbuild"],
    visibility = ["//reports/html:__pkg__"],
)

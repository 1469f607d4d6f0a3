# shellcheck shell=bash
micromamba create -y -q -p "$PWD/env" --override-channels -c conda-forge 'bazel=7'

# Only Bazel goes on the PATH: the environment has tools that would hide the system's.
mkdir bin
printf '#!/bin/sh\nJAVA_HOME=%s exec %s "$@"\n' "$PWD/env/lib/jvm" "$PWD/env/bin/bazel" > bin/bazel
chmod +x bin/bazel
echo "export PATH=$PWD/bin:\$PATH" >&3

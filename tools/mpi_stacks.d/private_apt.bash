# shellcheck shell=bash
# apt-get with lists of its own in the current directory, which needs no root. It knows the source
# packages of the system's Debian archives as well as their binaries.
apt_options=()
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts" \
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" \
    -o Debug::NoLocking=1 "${apt_options[@]}" "$@"
}

# The argument is "deb" or "deb-src".
prepare_private_apt() {
  mkdir -p apt/lists/partial apt/archives/partial apt/parts
  cat /etc/apt/sources.list /etc/apt/sources.list.d/*.list 2> /dev/null |
    sed -n "/debian/s/^deb /$1 /p" > apt/sources.list || true
  for file in /etc/apt/sources.list.d/*.sources; do
    if grep -qs debian "$file"; then sed "s/^Types:.*/Types: $1/" "$file" > "apt/parts/${file##*/}"; fi
  done
  private_apt update
}

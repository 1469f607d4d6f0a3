# shellcheck shell=bash
# Debian's arm64 libraries, unpacked in the current directory, and a bin/ whose gcc builds with them.
# shellcheck source=tools/mpi_stacks.d/private_apt.bash
. "$(dirname "$0")/../mpi_stacks.d/private_apt.bash"

touch nothing_installed
apt_options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64
  -o Dir::State::status="$PWD/nothing_installed")
prepare_private_apt deb
private_apt install -y --download-only --no-install-recommends \
  libdw1 libgomp1 libmpich12 libomp5-19 libopen-trace-format2-10
private_apt download libdw-dev libelf-dev libmpich-dev libopen-trace-format2-dev libzstd-dev zlib1g-dev
for package in ./*.deb apt/archives/*.deb; do dpkg -x "$package" root; done
rm -rf apt ./*.deb
find root -type l -lname '/*' -exec sh -c 'ln -sfn "$PWD/root$(readlink "$1")" "$1"' sh {} \;

lib=$PWD/root/usr/lib/aarch64-linux-gnu
mkdir bin
cat > bin/gcc << END
#!/bin/sh
exec aarch64-linux-gnu-gcc "\$@" -B$lib -Wl,-rpath-link,$lib:$PWD/root/lib/aarch64-linux-gnu
END
chmod +x bin/gcc
for tool in ar ld ld.gold nm objcopy strip; do
  ln -s "/usr/bin/aarch64-linux-gnu-$tool" "bin/$tool"
done

cat >&3 << END
cross_bin=$PWD/bin
cross_root=$PWD/root
END

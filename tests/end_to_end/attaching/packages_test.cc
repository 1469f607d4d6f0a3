#include <unistd.h>

#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

// A directory outside the checkout, with the packages and a user's project in it.
class Home {
 public:
  Home() : path_(shell_or_throw("printf %s $(mktemp -d /tmp/waitscope-user-XXXXXX)").out) {
    shell_or_throw(
        fmt::format("packaging/make_packages {0} {1} && cp -rL tests/programs/attaching "
                    "{1}/source && chmod -R a+rwX {1}",
                    installation(), path_));
  }
  Home(const Home&) = delete;
  ~Home() { shell("rm -rf " + path_); }

  // As a user who is not root, with nothing of the build on the PATH.
  Outcome run(const std::string& command) const {
    return shell_or_throw(
        fmt::format("{} env -i HOME={} PATH=/usr/bin:/bin UCX_TLS=self,sm OMP_NUM_THREADS=2 "
                    "OMP_WAIT_POLICY=passive bash -ec {}",
                    getuid() == 0 ? "setpriv --reuid nobody --regid nogroup --clear-groups" : "",
                    path_, quoted(command)),
        path_);
  }

  void check_profile(const std::string& setup, const std::string& command, const char* name) const {
    run(
        fmt::format("{0}; WAITSCOPE_DIR={1} mpiexec.mpich -launcher fork -iface lo -n 2 {2}; "
                    "test -s {1}/report.html",
                    setup, name, command));
    const Json report = export_json(path_ + "/" + name);
    BOOST_TEST(visits_of(report, "MPI_Allreduce") == 20);
    BOOST_TEST(visits_of(report, "omp parallel") == 40);
  }

 private:
  std::string path_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(the_packages_profile_a_users_project) {
  const Home home;
  home.run("mkdir tool; tar -xf waitscope-*.tar.gz -C tool --strip-components 1");
  const std::string from_machine =
      home.run("ldd tool/bin/waitscope tool/lib/*-names.so | grep '=>' | grep -v /tool/").out;
  BOOST_TEST(count_of(from_machine, "=>") == 6, "beyond libc, libm and libgcc: " << from_machine);
  home.check_profile(
      ". /usr/share/modules/init/bash; module use ~/tool/share/modulefiles; module load waitscope; "
      "waitscope --version; man -w waitscope; manpath | grep -q /usr/share/man; pkg-config "
      "--exists waitscope; "
      "cmake -S source/cmake_project -B build -DMPI_C_COMPILER=mpicc.mpich; cmake --build build",
      "env WAITSCOPE_TRACE=1 build/hybrid", "linked");
  home.run("test -s linked/traces.otf2; test -s tool/share/doc/waitscope/docs/tutorial.md");
  const Outcome completed = home.run(
      ". tool/share/bash-completion/completions/waitscope; COMP_WORDS=(waitscope rep); "
      "COMP_CWORD=1; $(complete -p waitscope | sed 's/.*-F \\([^ ]*\\).*/\\1/'); echo $COMPREPLY");
  BOOST_TEST(completed.out == "report\n");

  const std::string depends = home.run("dpkg-deb --field waitscope_*.deb Depends").out;
  for (const char* package : {"libdw1", "libopen-trace-format2", "libzstd1"}) {
    BOOST_TEST(contains(depends, package), package);
  }
  home.check_profile(
      "dpkg-deb -x waitscope_*.deb root; mpicc.mpich -fopenmp -DWITH_MPI source/hybrid.c",
      "root/usr/bin/waitscope run ./a.out", "preloaded");
}

}  // namespace waitscope::test

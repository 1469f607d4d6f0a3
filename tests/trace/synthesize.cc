// Usage: synthesize DIRECTORY RANKS THREADS STEPS. Writes a trace of more ranks than can be run.
#include "tests/trace/trace_maker.h"

int main(int count, char** words) {
  if (count != 5) return 2;
  waitscope::test::write_ring(words[1], std::stoul(words[2]), std::stoul(words[3]),
                              std::stoull(words[4]));
}

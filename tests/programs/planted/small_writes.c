// A log is written one record at a time.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "planted.h"

static OWN_FRAME void write_log(int file, size_t piece) {
  static char records[8 * 20000];
  lseek(file, 0, SEEK_SET);
  for (size_t done = 0; done < sizeof records; done += piece) {
    if (write(file, records + done, piece) < 0) abort();
  }
}

int main(int argc, char** argv) {
  const bool fixed = is_asked(argc, argv, "fixed");
  const int file = open("log", O_CREAT | O_WRONLY, 0600);
  for (int step = 0; step < kSteps; ++step) {
    flux(24.7);
    write_log(file, fixed ? 80000 : 8);
  }
}

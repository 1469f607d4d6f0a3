// Moves known numbers of bytes through each kind of call, one file for each.
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

char data[1000];
// Keeps the compiler from proving the calls safe, so that it uses their checking forms.
volatile size_t size = sizeof data;
volatile int sink;

void descriptors() {
  const int file = open("posix", O_CREAT | O_RDWR, 0640);
  const iovec parts[] = {{data, 600}, {data, 400}};
  sink = write(file, data, size) + pwrite(file, data, size, 1000);
  lseek(file, 2000, SEEK_SET);
  sink = writev(file, parts, 2) + pwritev(file, parts, 2, 3000);
  lseek(file, 0, SEEK_SET);
  sink = read(file, data, size) + readv(file, parts, 2) + pread(file, data, size, 3500);
  const int copy = creat("copy", 0640);
  off_t from = 0;
  sink = sendfile(copy, file, &from, 4000);
  const int moved = creat("moved", 0640);
  dup2(moved, copy);
  sink = write(copy, data, 7);
  close(copy);
  close(file);
}

void blocks() {
  FILE* file = fopen("blocks", "w+");
  for (int i = 0; i < 10000; ++i) fwrite(data, 10, 100, file);
  fseek(file, 0, SEEK_SET);
  while (fread(data, 1, size, file) > 0) continue;
  fclose(file);
}

void letters() {
  FILE* file = fopen("letters", "w+");
  for (int i = 0; i < 100000; ++i) fputc('x', file);
  fseek(file, 0, SEEK_SET);
  while (fgetc(file) != EOF) continue;
  fclose(file);
}

void inlined_letters() {
  FILE* file = fopen("inlined", "w+");
  for (int i = 0; i < 1000000; ++i) putc_unlocked('x', file);
  fseek(file, 0, SEEK_SET);
  while (getc_unlocked(file) != EOF) continue;
  fclose(file);
}

void text() {
  FILE* file = fopen("text", "w+");
  for (int i = 10000; i < 20000; ++i) fprintf(file, "%d\n", i);
  fseek(file, 0, SEEK_SET);
  while (fscanf(file, "%9s", data) == 1) continue;
  fseek(file, 0, SEEK_SET);
  while (fgets(data, static_cast<int>(size), file) != nullptr) continue;
  fseek(file, 0, SEEK_SET);
  char* line = nullptr;
  for (size_t room = 0; getline(&line, &room, file) > 0;) continue;
  free(line);
  fclose(file);
}

void streams() {
  {
    std::ofstream out("streams");
    for (int i = 0; i < 1000000; ++i) out << "123456789\n";
  }
  std::ifstream in("streams");
  for (std::string line; std::getline(in, line);) continue;
}

void in_memory() {
  FILE* file = fmemopen(data, sizeof data, "w");
  fputs("not a file", file);
  fprintf(file, "%d", sink);
  fclose(file);
}

}  // namespace

int main() {
  descriptors();
  blocks();
  letters();
  inlined_letters();
  text();
  streams();
  in_memory();
}

// Two threads put letters to one stream and lose none. The second is C11's, so it does not come
// through pthread_create.
#include <stdio.h>
#include <threads.h>

enum { kLetters = 2000000 };

static int puts_letters(void* file) {
  for (int i = 0; i < kLetters; ++i) fputc('x', file);
  return 0;
}

int main(void) {
  FILE* file = fopen("shared", "w");
  thrd_t thread;
  thrd_create(&thread, puts_letters, file);
  puts_letters(file);
  thrd_join(thread, 0);
  return ftell(file) != 2 * kLetters;
}

// The linker sends this library's allocations here. They come before a sanitizer or an allocator of
// the program's own has been set up, libstdc++'s among them, so they go straight to libc.
#include <cstddef>

extern "C" {

void* __libc_malloc(std::size_t bytes);
void __libc_free(void* block);

void* __wrap_malloc(std::size_t bytes) { return __libc_malloc(bytes); }
void __wrap_free(void* block) { __libc_free(block); }
}

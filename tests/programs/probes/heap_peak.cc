// At the peak, three functions hold 40, 24 and 16 MB. Two more allocate more than that at other
// times.
#include <cstdlib>
#include <thread>
#include <vector>

constexpr size_t kMegabyte = 1000000;
void* volatile kept;
void* small_blocks[160000];

extern "C" {

[[gnu::noinline]] void churns() {
  for (int i = 0; i < 20; ++i) free(kept = malloc(60 * kMegabyte));
}

[[gnu::noinline]] void holds_a_vector(std::vector<char>& vector) {
  vector.reserve(40 * kMegabyte);
  kept = vector.data();
}

[[gnu::noinline]] void* grows() {
  void* block = nullptr;
  for (size_t size = 1; size <= 24; ++size) block = kept = realloc(block, size * kMegabyte);
  return block;
}

[[gnu::noinline]] void holds_small_blocks() {
  for (void*& block : small_blocks) block = malloc(100);
}

[[gnu::noinline]] void leaks() { kept = calloc(50, kMegabyte); }
}

int main() {
  churns();
  {
    std::vector<char> vector;
    holds_a_vector(vector);
    std::thread(holds_small_blocks).join();
    free(grows());
    for (void* block : small_blocks) free(block);
  }
  leaks();
}

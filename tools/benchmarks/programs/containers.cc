// Sorting, maps and strings: with -finstrument-functions, nearly all of it is calls of the hooks.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "timing.h"

static void use_containers(int count) {
  std::vector<unsigned> numbers;
  numbers.reserve(count);
  for (int i = 0; i < count; ++i) numbers.push_back(i * 2654435761U);
  std::sort(numbers.begin(), numbers.end());
  std::map<unsigned, std::string> names;
  for (const unsigned number : numbers) names[number % 256] += 'x';
  __asm__ volatile("" : : "r"(&names) : "memory");
}

int main() { time_batches(use_containers, 2000); }

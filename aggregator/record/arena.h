#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace waitscope::record {

// What an allocation is for decides how near the memory cap it may go, so detail folds first.
enum class Need {
  kDetail,     // Call paths, samples: up to three quarters of the cap.
  kSite,       // Call sites: up to the cap.
  kEssential,  // What keeps totals exact. Small and bounded, so never refused by the cap.
};

void set_memory_cap(std::uint64_t bytes);
std::uint64_t memory_in_use();
bool memory_was_refused();

// Zeroed pages straight from the kernel, or null. They do not count towards the cap.
void* map_pages(std::size_t bytes);

// Memory with one writer, never given back. It does not use malloc, so it is safe in a signal
// handler, provided that the handler has an arena of its own.
class Arena {
 public:
  // Zeroed and aligned to 16 bytes, or null.
  void* allocate(std::size_t bytes, Need need);

  template <typename T, typename... Args>
  T* make(Need need, Args&&... args) {
    void* memory = allocate(sizeof(T), need);
    return memory == nullptr ? nullptr : new (memory) T(static_cast<Args&&>(args)...);
  }

 private:
  std::byte* next_ = nullptr;
  std::size_t bytes_left_ = 0;
  std::size_t chunk_bytes_ = 32 << 10;
};

}  // namespace waitscope::record

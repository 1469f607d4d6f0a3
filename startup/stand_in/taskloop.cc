// libomp miscounts a GCC taskloop that counts down or has no iteration, and ignores `strict`.
// Those are made of plain tasks here.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "support/interpose.h"

using Body = void (*)(void*);
using Copier = void (*)(void*, void*);

extern "C" {
void GOMP_task(Body, void*, Copier, long, long, bool, unsigned, void**, int, void*);
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
void GOMP_taskgroup_reduction_register(std::uintptr_t*);
int omp_get_num_threads();
}

namespace {

enum Flag : unsigned {
  kOfEachTask = 7,  // Untied, final and mergeable.
  kUp = 1 << 8,
  kGrainsize = 1 << 9,
  kDeferred = 1 << 10,
  kNoGroup = 1 << 11,
  kReduction = 1 << 12,
  kStrict = 1 << 14,
};

// A task's data starts with its bounds, and then its reductions.
struct Piece {
  void* data;
  Copier copier;
  long bytes;
  std::uint64_t bounds[2];
};

void copy_piece(void* to, void* from) {
  const Piece& piece = *static_cast<Piece*>(from);
  if (piece.copier != nullptr) {
    piece.copier(to, piece.data);
  } else {
    std::memcpy(to, piece.data, piece.bytes);
  }
  std::memcpy(to, piece.bounds, sizeof piece.bounds);
}

template <typename Index>
[[gnu::noinline]] void split(Body body, void* data, Copier copier, long bytes, long alignment,
                             unsigned flags, unsigned long wanted, int priority, Index begin,
                             Index end, Index step) {
  const bool is_up = std::is_signed_v<Index> ? step > 0 : (flags & kUp) != 0;  // As in libgomp.
  std::uint64_t left = 0;
  if (is_up ? begin < end : begin > end) {
    const std::uint64_t distance = std::uint64_t(end) - std::uint64_t(begin);
    left = ((is_up ? distance : -distance) - 1) / std::uint64_t(is_up ? step : -step) + 1;
  }
  const bool has_grain = (flags & kGrainsize) != 0 && wanted != 0;
  const bool is_strict = has_grain && (flags & kStrict) != 0;
  std::uint64_t tasks = has_grain     ? std::max<std::uint64_t>(left / wanted, 1)
                        : wanted != 0 ? wanted
                                      : omp_get_num_threads();
  if ((flags & kNoGroup) == 0) GOMP_taskgroup_start();
  if ((flags & kReduction) != 0) {
    GOMP_taskgroup_reduction_register(static_cast<std::uintptr_t**>(data)[2]);
  }
  for (std::uint64_t from = begin; left > 0; --tasks) {
    const std::uint64_t count = is_strict ? std::min(left, wanted) : (left - 1) / tasks + 1;
    const std::uint64_t to = from + count * step;
    Piece piece{data, copier, bytes, {from, to}};
    GOMP_task(body, &piece, copy_piece, bytes, alignment, (flags & kDeferred) != 0,
              flags & kOfEachTask, nullptr, priority, nullptr);
    from = to;
    left -= count;
  }
  if ((flags & kNoGroup) == 0) GOMP_taskgroup_end();
}

// libomp compares the bounds as unsigned, and copies `bytes` from `data` even if there is a copier.
template <typename Index>
bool is_served_by_libomp(unsigned flags, Copier copier, Index begin, Index end) {
  return (flags & (kUp | kStrict)) == kUp && copier == nullptr && begin < end &&
         static_cast<std::uint64_t>(begin) < static_cast<std::uint64_t>(end);
}

}  // namespace

#define TASKLOOP(name, Index)                                                                  \
  WAITSCOPE_EXPORT void name(Body body, void* data, Copier copier, long bytes, long alignment, \
                             unsigned flags, unsigned long wanted, int priority, Index begin,  \
                             Index end, Index step) {                                          \
    const auto next = WAITSCOPE_NEXT(name);                                                    \
    const bool is_served = is_served_by_libomp(flags, copier, begin, end);                     \
    (is_served ? next : split<Index>)(body, data, copier, bytes, alignment, flags, wanted,     \
                                      priority, begin, end, step);                             \
  }
TASKLOOP(GOMP_taskloop, long)
TASKLOOP(GOMP_taskloop_ull, unsigned long long)

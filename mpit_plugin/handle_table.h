#pragma once

#include <mutex>

#include "aggregator/record/arena.h"
#include "aggregator/record/tool_scope.h"
#include "mpit_plugin/abi.h"

namespace waitscope::mpi {

// A value for each MPI handle, shared by all threads. MPI reuses its handles, so none is ever
// removed: finding takes no lock, and values never move. Whoever holds a handle owns its value.
template <typename Handle, typename Value>
class HandleTable {
 public:
  [[gnu::always_inline]] Value* find(Handle handle) const {
    return slot_for(*slots_.acquire(), word_of(handle)).value.get();
  }

  // Null only if the kernel gives no memory.
  [[gnu::always_inline]] Value* find_or_add(Handle handle) {
    Value* value = find(handle);
    return value != nullptr ? value : add(word_of(handle));
  }

 private:
  struct Slot {
    Relaxed<Word> handle;
    Relaxed<Value*> value;
  };

  struct Slots {
    Slot* at;
    std::size_t mask;
  };

  static inline constinit Slot no_slot_{};
  static inline constinit Slots no_slots_{&no_slot_, 0};

  // The handle's slot, or one that reads as empty.
  [[gnu::always_inline]] static Slot& slot_for(const Slots& slots, Word handle) {
    for (std::size_t i = first_place(handle);; ++i) {
      Slot& slot = slots.at[i & slots.mask];
      const Word held = slot.handle.acquire();
      if (held == handle) [[likely]] {
        return slot;
      }
      if (held == 0) return no_slot_;
    }
  }

  static std::size_t first_place(Word handle) { return (handle * 0x9e3779b97f4a7c15) >> 34; }

  static void put(const Slots& slots, Word handle, Value* value) {
    std::size_t i = first_place(handle);
    while (slots.at[i & slots.mask].handle.get() != 0) ++i;
    slots.at[i & slots.mask].value.set(value);
    slots.at[i & slots.mask].handle.publish(handle);
  }

  [[gnu::noinline]] Value* add(Word handle) {
    const record::ToolScope scope;
    const std::scoped_lock lock(mutex_);
    if (Value* value = slot_for(*slots_.get(), handle).value.get()) return value;
    if (handle == 0 || (2 * size_ >= slots_.get()->mask && !grow())) return nullptr;
    auto* value = arena_.make<Value>(record::Need::kEssential);
    if (value == nullptr) return nullptr;
    put(*slots_.get(), handle, value);
    ++size_;
    return value;
  }

  bool grow() {
    const Slots& old = *slots_.get();
    const std::size_t count = old.mask == 0 ? 64 : 4 * (old.mask + 1);
    auto* at = static_cast<Slot*>(arena_.allocate(count * sizeof(Slot), record::Need::kEssential));
    const auto* grown = arena_.make<Slots>(record::Need::kEssential, Slots{at, count - 1});
    if (at == nullptr || grown == nullptr) return false;
    for (const Slot* slot = old.at; slot <= old.at + old.mask; ++slot) {
      if (slot->handle.get() != 0) put(*grown, slot->handle.get(), slot->value.get());
    }
    slots_.publish(grown);
    return true;
  }

  Relaxed<const Slots*> slots_{&no_slots_};
  std::size_t size_ = 0;
  record::Arena arena_;
  std::mutex mutex_;
};

}  // namespace waitscope::mpi

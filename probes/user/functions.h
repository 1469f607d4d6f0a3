#pragma once

#include <array>

#include "aggregator/record/id_table.h"
#include "probes/user/marks.h"

namespace waitscope::user {

// Where a function that is not timed has its visits counted.
struct CountingSlot {
  Relaxed<const void*> function;
  record::Cell* visits;
};

// No two functions share a slot unless they lie a multiple of 256 KB apart.
struct CountingSlots {
  [[gnu::always_inline]] CountingSlot& of(const void* function) {
    return slots[reinterpret_cast<std::uintptr_t>(function) / 16 % slots.size()];
  }

  std::array<CountingSlot, 16384> slots;
};

// The hook's call in the program.
struct HookCall {
  const void* address;
  std::uintptr_t stack;
};

// One thread's functions that were built with -finstrument-functions.
class Functions {
 public:
  void enter(Thread& thread, Marks& marks, const void* function, HookCall call);
  void exit(Thread& thread, Marks& marks, const void* function, HookCall call);

  // Null until a function has stopped being timed.
  CountingSlots* slots() const { return slots_.get(); }

  // Any thread may call this.
  void forget_addresses();

  // The innermost open visit of a function, or null.
  static const Mark* innermost(const Thread& thread, Marks& marks);
  static const void* function_of(const Mark& mark);

 private:
  struct Function : Marked {
    const void* address;
    record::Cell* untimed_visits;  // Null while it is timed.
    std::uint32_t recent_visits;
    Ticks recent_ticks;
    Ticks last_paused_exit;
  };

  Function* find(Thread& thread, const void* address);
  void count(Function& function);
  void judge(Thread& thread, Function& function, const record::Visit& visit);

  record::IdTable<Function> functions_;
  record::IdTable<Function*> by_address_;
  Relaxed<std::uint64_t> unloadings_;
  Relaxed<CountingSlots*> slots_;
  record::Cell excluded_visits_;
  bool is_in_handler_ = false;
};

}  // namespace waitscope::user

#pragma once

namespace waitscope {

// A word with one writer and any number of readers. Every access is a plain load or store, so
// readers never stop the writer; they may see a value that is a moment old.
template <typename T>
class Relaxed {
 public:
  constexpr Relaxed(T value = {}) : value_(value) {}
  Relaxed(const Relaxed&) = delete;
  Relaxed& operator=(const Relaxed&) = delete;

  T get() const { return __atomic_load_n(&value_, __ATOMIC_RELAXED); }
  void set(T value) { __atomic_store_n(&value_, value, __ATOMIC_RELAXED); }
  void add(T amount) { set(get() + amount); }
  void raise_to(T value) {
    if (value > get()) set(value);
  }
  void lower_to(T value) {
    if (value < get()) set(value);
  }

  // For the rare word with a second writer: stores `value` only over `expected`.
  void replace(T expected, T value) {
    __atomic_compare_exchange_n(&value_, &expected, value, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }

  // A reader that acquires a published value also sees all that was written before it.
  void publish(T value) { __atomic_store_n(&value_, value, __ATOMIC_RELEASE); }
  T acquire() const { return __atomic_load_n(&value_, __ATOMIC_ACQUIRE); }

 private:
  T value_;
};

}  // namespace waitscope

#pragma once

#include <atomic>

namespace waitscope {

// A word with one writer and any number of readers. Every access is a plain load or store, so
// readers never stop the writer; they may see a value that is a moment old.
template <typename T>
class Relaxed {
 public:
  constexpr Relaxed(T value = {}) : value_(value) {}
  Relaxed(const Relaxed&) = delete;
  Relaxed& operator=(const Relaxed&) = delete;

  T get() const { return value_.load(std::memory_order_relaxed); }
  void set(T value) { value_.store(value, std::memory_order_relaxed); }
  void add(T amount) { set(get() + amount); }
  void raise_to(T value) {
    if (value > get()) set(value);
  }
  void lower_to(T value) {
    if (value < get()) set(value);
  }

  // For the rare word with a second writer: stores `value` only over `expected`.
  void replace(T expected, T value) {
    value_.compare_exchange_strong(expected, value, std::memory_order_relaxed);
  }

  // A reader that acquires a published value also sees all that was written before it.
  void publish(T value) { value_.store(value, std::memory_order_release); }
  T acquire() const { return value_.load(std::memory_order_acquire); }

 private:
  std::atomic<T> value_;
};

}  // namespace waitscope

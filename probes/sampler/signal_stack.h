#pragma once

namespace waitscope::sampler {

// The kernel alone pushes up to 11 KB for a signal, for which a small stack may have no room.
class SignalStack {
 public:
  // Both on the thread itself. One that has an alternate stack keeps it.
  void lend();
  void take_back();

 private:
  void* memory_ = nullptr;
};

}  // namespace waitscope::sampler

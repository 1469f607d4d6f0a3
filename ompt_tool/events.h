#pragma once

#include <omp-tools.h>

#include <cstdint>

namespace waitscope::ompt {

struct Subscriber {
  template <typename Callback>
  void operator()(ompt_callbacks_t event, Callback callback) const {
    set_callback(event, reinterpret_cast<ompt_callback_t>(callback));
  }

  ompt_set_callback_t set_callback;
};

void subscribe_to_teams(Subscriber subscribe);
void subscribe_to_worksharing(Subscriber subscribe);
void subscribe_to_waits(Subscriber subscribe);
void subscribe_to_tasks(Subscriber subscribe);
void subscribe_to_locks(Subscriber subscribe);
void subscribe_to_control(Subscriber subscribe);

// Whether the OpenMP runtime has started this tool.
bool is_active();

}  // namespace waitscope::ompt

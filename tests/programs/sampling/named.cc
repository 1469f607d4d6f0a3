// Stripped, the hidden function lies just after a symbol that stays.
#include "work.h"

extern "C" NOT_INLINED void exported_neighbour() { NO_TAIL_CALL(); }

namespace physics {

NOT_INLINED __attribute__((visibility("hidden"))) void hidden_kernel(int) { BURN(0.06); }

}  // namespace physics

int main(int count, char**) {
  exported_neighbour();
  physics::hidden_kernel(count);
  NO_TAIL_CALL();
}

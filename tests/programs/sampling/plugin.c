// Built twice with the same layout, so that the second copy takes the first one's addresses.
#include "work.h"

NOT_INLINED void NAME(double seconds) { BURN(seconds); }

void enter_plugin(double seconds) {
  NAME(seconds);
  NO_TAIL_CALL();
}

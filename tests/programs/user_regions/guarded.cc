#include <waitscope.h>

int main() {
  for (int i = 0; i < 3; ++i) {
    try {
      WAITSCOPE_REGION("attempt");
      throw i;
    } catch (int) {
      continue;
    }
  }
}

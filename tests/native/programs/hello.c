#include <stdio.h>

#include "dragnet/markers.h"

int main(void) {
#ifdef MARKS
  dragnet_marker("from plain C");
#endif
  puts("ran");
  return 3;
}

#include <stdio.h>

#include "dragnet/markers.h"

int main(void) {
  dragnet_marker("from plain C");
  puts("ran");
  return 3;
}

#include "hazard.h"

#include <dlfcn.h>

/* Both are found through this program's RUNPATH, and the second takes the first's addresses. */
static char** call_plugin(const char* name) {
  void* plugin = dlopen(name, RTLD_NOW);
  CHECK(plugin != NULL);
  char** blocks = ((char** (*)(void))dlsym(plugin, "make"))();
  CHECK(dlclose(plugin) == 0);
  return blocks;
}

int main(void) {
  char** first = call_plugin("libmake_held.so");
  char** second = call_plugin("libmake_later.so");
  linger();
  free_blocks(first);
  free_blocks(second);
  puts("unloaded");
}

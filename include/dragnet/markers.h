/* Markers and named phases for a program that may run under `dragnet`. Plain C; nothing to link.
 *
 *   dragnet_phase("load");     what is allocated from here on belongs to "load" (--by era)
 *   dragnet_marker("ready");   a line on the time axis
 *
 * When the program is not being profiled, a call is one load and one branch, after a first that
 * looks for the profiler. Any thread may call. The text is copied.
 */
#ifndef DRAGNET_MARKERS_H
#define DRAGNET_MARKERS_H

#include <dlfcn.h>

/* Not a weak symbol: in a program that is not PIE, the linker would settle that for good. */
static inline void dragnet_mark_if_preloaded(const char* text, int begins_phase) {
  static char not_looked_up;
  static void* known = &not_looked_up;
  union {
    void* address;
    void (*call)(const char*, int);
  } hook;
  hook.address = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (__builtin_expect(!hook.address, 1)) return;
  if (hook.address == &not_looked_up) {
    /* 0 is RTLD_DEFAULT, which strict C hides. NOLINTNEXTLINE(modernize-use-nullptr) */
    hook.address = dlsym(0, "dragnet_preloaded_mark");
    __atomic_store_n(&known, hook.address, __ATOMIC_RELAXED);
    if (!hook.address) dlerror();
  }
  if (hook.address && text) hook.call(text, begins_phase);
}

static inline void dragnet_marker(const char* text) { dragnet_mark_if_preloaded(text, 0); }

/* A phase is the whole process's, and lasts until the next. A name may come back. */
static inline void dragnet_phase(const char* name) { dragnet_mark_if_preloaded(name, 1); }

#endif

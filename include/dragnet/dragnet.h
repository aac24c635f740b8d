/* The profiler for any heap: a language runtime, a pool, a cache. Link with -ldragnet.
 *
 *   dragnet_profiler* profiler;
 *   if (dragnet_start(&profiler, &argc, argv, "", DRAGNET_REPORTS_USE)) return 1;
 *   dragnet_site site = dragnet_add_site(profiler, "parse", "Json", "json.c:40", "Node", 0);
 *
 *   node->tag = dragnet_born(profiler, DRAGNET_MAIN, site, sizeof *node);
 *   dragnet_used(profiler, &node->tag, sizeof *node);
 *   dragnet_died(profiler, node->tag, sizeof *node);
 *
 *   dragnet_finish(profiler);
 *
 * Only the start can fail. Later trouble stops the profile, says so once on standard error, and
 * lets the program run on. Every function takes a null profiler, and then does nothing. Text is
 * copied, and null stands for "". No call changes errno, and none may come from a signal handler.
 * Later releases only add to this header. See docs/embedding.md.
 */
#ifndef DRAGNET_DRAGNET_H
#define DRAGNET_DRAGNET_H

#include <stddef.h>
#include <stdint.h>

#include "markers.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dragnet_profiler dragnet_profiler;
typedef uint32_t dragnet_centre;
typedef uint32_t dragnet_stack;
typedef uint32_t dragnet_site;
/* Kept by the host for each object. 0 is an object that is not profiled. */
typedef uint64_t dragnet_tag;

/* The empty cost-centre stack. */
#define DRAGNET_MAIN 0U

/* Options of dragnet_start. */
#define DRAGNET_REPORTS_USE 1U /* the host calls dragnet_used, so there is a biography */
#define DRAGNET_THREADS 2U     /* calls may overlap, so each takes a lock */

/* Options of dragnet_add_site. */
#define DRAGNET_USE_UNSEEN 1U /* its objects count as INHERENT_USE, never as waste */

/* Reads GHC's flags from `flags`, GHCRTS and +RTS ... -RTS in `argv`, in that order, and takes the
 * last out of `argc` and `argv`. With a null `argc` it reads `flags` alone.
 * Returns 0, with `*profiler` null if no heap profile is asked for. Otherwise it has told the user
 * what is wrong, and the result is an exit status. */
int dragnet_start(dragnet_profiler** profiler, int* argc, char** argv, const char* flags,
                  unsigned options);

/* Takes a last census, completes the files and frees the profiler. No other call may overlap it. */
void dragnet_finish(dragnet_profiler* profiler);

/* The same names give the same id. A location reads "file:line". */
dragnet_centre dragnet_add_centre(dragnet_profiler* profiler, const char* label, const char* module,
                                  const char* location);
dragnet_site dragnet_add_site(dragnet_profiler* profiler, const char* label, const char* module,
                              const char* location, const char* type, unsigned options);

/* The stack inside `centre`. One that is on the stack already cuts it back, so recursion makes no
 * new stacks. There is no pop: the host keeps the stack that it had. */
dragnet_stack dragnet_push(dragnet_profiler* profiler, dragnet_stack stack, dragnet_centre centre);

/* An object has one size for life: a resize is a death and a birth. */
dragnet_tag dragnet_born(dragnet_profiler* profiler, dragnet_stack stack, dragnet_site site,
                         size_t bytes);
void dragnet_used(dragnet_profiler* profiler, dragnet_tag* tag, size_t bytes);
void dragnet_died(dragnet_profiler* profiler, dragnet_tag tag, size_t bytes);

/* There is no timer thread: born, used and died take the censuses that fall due. A host that goes
 * quiet for long calls dragnet_poll, which does only that. */
void dragnet_poll(dragnet_profiler* profiler);
void dragnet_census(dragnet_profiler* profiler);

/* A line on the time axis. */
void dragnet_mark(dragnet_profiler* profiler, const char* text);
/* What is born from here on belongs to this user era (-he, --by era). */
void dragnet_set_era(dragnet_profiler* profiler, uint32_t era);

/* The library's release, such as "0.1.0". */
const char* dragnet_version(void);

#ifdef __cplusplus
}
#endif

#endif

// The library's private jemalloc. The build renames the functions of its static archive, so that a
// hook reaches them by a direct jump and has no start-up phase in which they are unknown.
#pragma once

#define JEMALLOC_NO_DEMANGLE
#include <jemalloc/jemalloc.h>

#include <cstddef>

#pragma GCC visibility push(hidden)
extern "C" {
void* plain_malloc(std::size_t size) noexcept;
void* plain_calloc(std::size_t count, std::size_t size) noexcept;
void* plain_realloc(void* block, std::size_t size) noexcept;
void* plain_memalign(std::size_t alignment, std::size_t size) noexcept;
void plain_free(void* block) noexcept;
std::size_t plain_malloc_usable_size(const void* block) noexcept;
void* plain_mallocx(std::size_t size, int flags) noexcept;
void* plain_rallocx(void* block, std::size_t size, int flags) noexcept;
std::size_t plain_xallocx(void* block, std::size_t size, std::size_t extra, int flags) noexcept;
void plain_dallocx(void* block, int flags) noexcept;
void plain_sdallocx(void* block, std::size_t size, int flags) noexcept;
}
#pragma GCC visibility pop

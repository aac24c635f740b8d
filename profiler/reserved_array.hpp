#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace dragnet::profiler {

// A zeroed array that never moves and costs memory only where it is written, so that a fast path
// can index it without a bounds check while ids are still being handed out.
template <class T>
class ReservedArray {
 public:
  explicit ReservedArray(std::size_t size) : size_(size) {
    void* memory = mmap(nullptr, size * sizeof(T), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<T*>(memory);
  }
  ~ReservedArray() { munmap(data_, size_ * sizeof(T)); }
  ReservedArray(const ReservedArray&) = delete;
  ReservedArray& operator=(const ReservedArray&) = delete;

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  T* data_;
  std::size_t size_;
};

}  // namespace dragnet::profiler

// The oracle: a full history of every object, and a plain walk of the heap at each census. It
// shares nothing with the ledger, and knows each object's size, names and fields only as it was
// told them.
#pragma once

#include <deque>
#include <dragnet/dragnet.hpp>
#include <map>
#include <mutex>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace oracle {

using Word = dragnet::detail::Word;
using Stack = std::vector<std::string>;  // outermost first

struct Shape {
  std::string description;
  std::string type;
  std::string closure_type;
  std::size_t words = 0;
  std::size_t first_pointer = 0;
  std::size_t pointers = 0;
  bool retains = false;
  bool inherent = false;
};

struct Object {
  Shape shape;
  Stack stack;
  unsigned user_era = 0;
  std::set<unsigned> used_in;
  Object* next_state = nullptr;  // a thunk's blackhole, and that one's indirection
  std::uint32_t evaluator = 0;   // the context that ran a thunk
  bool evaluated = false;
  Object* exception = nullptr;  // that an indirection leads to
};

class History {
 public:
  Object* add(Shape shape, Stack stack, unsigned user_era);
  void place(Word address, Object* object);
  Object* at(Word address);
  void use(Object* object);

  void census(const std::vector<Word>& roots);

  // A line for each object at each census. See `Sighting` in the test for its columns.
  void write(std::ostream& out) const;

  std::recursive_mutex mutex;

 private:
  struct Sighting {
    unsigned census;
    const Object* object;
    std::uint32_t site;
    std::set<Stack> retainers;
  };
  struct Found {
    Object* object;
    std::set<Stack> retainers;
  };
  using Heap = std::map<Word, Found>;

  void walk(Heap& heap, Word word, const Stack& retainer, Object* known = nullptr);

  std::deque<Object> objects_;
  std::map<Word, Object*> by_address_;
  std::vector<Sighting> sightings_;
  unsigned era_ = 1;
};

}  // namespace oracle

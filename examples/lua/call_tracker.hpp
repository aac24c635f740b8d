// Knows which Lua function and line is running, for the allocator to blame.
//
// The allocator cannot ask Lua: it is not told the coroutine, the line is not saved before every
// allocation, and the stack may be on the move. So the debug hook keeps a copy of each call stack.
#pragma once

#include <dragnet/dragnet.h>

#include <array>
#include <lua.hpp>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

class CallTracker {
 public:
  explicit CallTracker(dragnet_profiler* profiler);

  // For every call, return and line event.
  void follow(lua_State* lua, lua_Debug& event);
  void forget(const void* coroutine_block);

  // `type` is Lua's, as the allocator is told it.
  dragnet_tag born(std::size_t type, std::size_t bytes);

 private:
  // By type tag. Storage has none: the parts of a table, stacks, code and buffers.
  static constexpr std::array kTypeNames = {"storage", "storage", "storage",  "storage",
                                            "string",  "table",   "function", "userdata",
                                            "thread",  "upvalue", "prototype"};
  static constexpr dragnet_site kNoSite = UINT32_MAX;

  struct Function {
    std::string name;
    std::string chunk;
    int first_line = 0;
    dragnet_centre centre = 0;
    std::vector<dragnet_site> sites = {};  // by line and type
  };

  // A C function's frame is a copy of its caller's, which so takes the blame for string.rep.
  struct Frame {
    const void* call;  // Lua's own record, only ever compared
    Function* function;
    int line;
    dragnet_stack stack;
  };
  // The first frame is that of whatever first resumed the coroutine.
  using Frames = std::vector<Frame>;

  void switch_to(lua_State* lua);
  void unwind_to(const void* call);
  void enter(lua_State* lua, lua_Debug& event);
  Function& function_of(lua_State* lua, lua_Debug& event);

  dragnet_profiler* profiler_;
  // By chunk, then by first and last line.
  std::map<std::string, std::map<std::pair<int, int>, Function>, std::less<>> functions_;
  std::unordered_map<const void*, Frames> coroutines_;

  Function interpreter_{"interpreter", "lua"};
  Frames outside_{{nullptr, &interpreter_, 0, DRAGNET_MAIN}};
  const void* running_ = nullptr;
  Frames* frames_ = &outside_;
};

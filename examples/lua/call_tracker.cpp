#include "call_tracker.hpp"

#include <algorithm>
#include <string_view>

CallTracker::CallTracker(dragnet_profiler* profiler) : profiler_(profiler) {}

void CallTracker::follow(lua_State* lua, lua_Debug& event) {
  if (lua_getextraspace(lua) != running_) switch_to(lua);
  if (event.event == LUA_HOOKLINE) {
    unwind_to(event.i_ci);
    frames_->back().line = event.currentline;
  } else if (event.event == LUA_HOOKRET) {
    unwind_to(event.i_ci);
    if (frames_->size() > 1) frames_->pop_back();
  } else {
    enter(lua, event);
  }
}

// A coroutine's block starts with its extra space, so that address is what the allocator frees.
void CallTracker::switch_to(lua_State* lua) {
  running_ = lua_getextraspace(lua);
  Frame resumer = frames_->back();
  resumer.call = nullptr;
  frames_ = &coroutines_.try_emplace(running_, 1, resumer).first->second;
}

void CallTracker::forget(const void* coroutine_block) {
  if (coroutine_block == running_) {
    running_ = nullptr;
    frames_ = &outside_;
  }
  coroutines_.erase(coroutine_block);
}

// An error and a tail call both end frames with no return event.
void CallTracker::unwind_to(const void* call) {
  while (frames_->size() > 1 && frames_->back().call != call) frames_->pop_back();
}

void CallTracker::enter(lua_State* lua, lua_Debug& event) {
  lua_Debug caller;
  unwind_to(lua_getstack(lua, 1, &caller) != 0 ? caller.i_ci : nullptr);
  Frame frame = frames_->back();
  frame.call = event.i_ci;

  lua_getinfo(lua, "S", &event);
  if (event.what[0] != 'C') {
    frame.function = &function_of(lua, event);
    frame.line = event.linedefined;
    frame.stack = dragnet_push(profiler_, frame.stack, frame.function->centre);
  }
  frames_->push_back(frame);
}

CallTracker::Function& CallTracker::function_of(lua_State* lua, lua_Debug& event) {
  const std::string_view chunk = event.source[0] == '@' ? event.source + 1 : event.short_src;
  auto known = functions_.find(chunk);
  if (known == functions_.end()) known = functions_.try_emplace(std::string(chunk)).first;
  const auto [entry, is_new] =
      known->second.try_emplace({event.linedefined, event.lastlinedefined});
  Function& function = entry->second;
  if (!is_new) return function;

  // A Lua function has no name but the one by which it is called.
  lua_getinfo(lua, "n", &event);
  const std::string line = std::to_string(event.linedefined);
  function.name = event.what[0] == 'm'    ? "main"
                  : event.name != nullptr ? event.name
                                          : "function@" + line;
  function.chunk = chunk;
  function.first_line = event.linedefined;
  const std::string location = function.chunk + ":" + (event.what[0] == 'm' ? "1" : line);
  function.centre = dragnet_add_centre(profiler_, function.name.c_str(), function.chunk.c_str(),
                                       location.c_str());
  return function;
}

dragnet_tag CallTracker::born(std::size_t type, std::size_t bytes) {
  const Frame& frame = frames_->back();
  Function& function = *frame.function;
  if (type >= kTypeNames.size()) type = 0;
  // Stripped code has no lines.
  const int line = std::max(frame.line, function.first_line);
  const std::size_t index = (line - function.first_line) * kTypeNames.size() + type;
  if (index >= function.sites.size()) function.sites.resize(index + 1, kNoSite);

  dragnet_site& site = function.sites[index];
  if (site == kNoSite) {
    const std::string location = line == 0 ? "" : function.chunk + ":" + std::to_string(line);
    site = dragnet_add_site(profiler_, function.name.c_str(), function.chunk.c_str(),
                            location.c_str(), kTypeNames[type], 0);
  }
  return dragnet_born(profiler_, frame.stack, site, bytes);
}

// A Lua 5.4 interpreter that profiles its script, through the C API alone.
#include <dragnet/dragnet.h>

#include <cstdio>
#include <cstdlib>
#include <lua.hpp>
#include <string_view>
#include <utility>

#include "call_tracker.hpp"

namespace {

constexpr const char* kUsage = R"(Usage: dragnet-lua SCRIPT [ARGS] [+RTS FLAGS]

Runs a Lua 5.4 script and profiles its heap by function and line.

  dragnet-lua server.lua             then: hp2report server.lua.eventlog
  dragnet-lua server.lua +RTS -i0.01 a census every 10 ms

The flags start as -hi -l; +RTS -? lists them. A script can call dragnet.mark(TEXT) and
dragnet.census().

Of the three reports, this host makes two:
  born  yes  at each allocation
  used  no   Lua reads its objects unseen, so there is no lag, drag or void
  died  yes  when the collector frees the object
)";

dragnet_profiler* profiler = nullptr;
CallTracker* tracker = nullptr;
std::size_t coroutine_bytes = 0;

// Each block has its tag before it. For a new block, `old_bytes` is the type of the object.
void* allocate(void*, void* block, std::size_t old_bytes, std::size_t bytes) {
  dragnet_tag* const old_tag = block != nullptr ? static_cast<dragnet_tag*>(block) - 1 : nullptr;
  const dragnet_tag dying = block != nullptr ? *old_tag : 0;
  if (bytes == 0) {
    if (old_bytes == coroutine_bytes) tracker->forget(block);
    dragnet_died(profiler, dying, old_bytes);
    std::free(old_tag);
    return nullptr;
  }
  const std::size_t type = block == nullptr ? old_bytes : 0;
  auto* const tag = static_cast<dragnet_tag*>(std::realloc(old_tag, sizeof(dragnet_tag) + bytes));
  if (tag == nullptr) return nullptr;
  if (type == LUA_TTHREAD) coroutine_bytes = bytes;
  dragnet_died(profiler, dying, old_bytes);
  *tag = profiler != nullptr ? tracker->born(type, bytes) : 0;
  return tag + 1;
}

void follow(lua_State* lua, lua_Debug* event) {
  if (profiler != nullptr) tracker->follow(lua, *event);
}

void finish() { dragnet_finish(std::exchange(profiler, nullptr)); }

// As the standard interpreter's, which comes only with the standard allocator.
void print_warning(void*, const char* piece, int continues) {
  static bool is_on = false;
  static bool is_under_way = false;
  const bool starts = !std::exchange(is_under_way, continues != 0);
  const std::string_view text = piece;
  if (starts && continues == 0 && text.starts_with('@')) {
    if (text == "@on" || text == "@off") is_on = text == "@on";
  } else if (is_on) {
    std::fprintf(stderr, "%s%s%s", starts ? "Lua warning: " : "", piece, continues ? "" : "\n");
  }
}

int open_dragnet(lua_State* lua) {
  static constexpr luaL_Reg kFunctions[] = {
      {"mark",
       [](lua_State* from) { return dragnet_mark(profiler, luaL_checkstring(from, 1)), 0; }},
      {"census", [](lua_State*) { return dragnet_census(profiler), 0; }},
      {nullptr, nullptr}};
  luaL_newlib(lua, kFunctions);
  return 1;
}

int add_traceback(lua_State* lua) {
  luaL_traceback(lua, lua, luaL_tolstring(lua, 1, nullptr), 1);
  return 1;
}

// Takes the command line, from the script's name on, as a count and a pointer.
int run_script(lua_State* lua) {
  const auto count = static_cast<int>(lua_tointeger(lua, 1));
  char** const words = static_cast<char**>(lua_touserdata(lua, 2));
  luaL_openlibs(lua);
  luaL_requiref(lua, "dragnet", open_dragnet, 1);
  lua_gc(lua, LUA_GCGEN, 0, 0);

  lua_createtable(lua, count, 2);
  for (int i = -1; i < count; ++i) {
    lua_pushstring(lua, words[i]);
    lua_rawseti(lua, -2, i);
  }
  lua_setglobal(lua, "arg");

  lua_pushcfunction(lua, add_traceback);
  const int handler = lua_gettop(lua);
  if (luaL_loadfile(lua, words[0]) != LUA_OK) return lua_error(lua);
  luaL_checkstack(lua, count, "too many arguments");
  for (int i = 1; i < count; ++i) lua_pushstring(lua, words[i]);
  lua_sethook(lua, follow, LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE, 0);
  return lua_pcall(lua, count - 1, 0, handler) == LUA_OK ? 0 : lua_error(lua);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--help") return std::fputs(kUsage, stdout), 0;
  if (first == "--version") return std::printf("dragnet-lua %s\n", dragnet_version()), 0;
  if (first.empty() || first[0] == '-' || first == "+RTS") return std::fputs(kUsage, stderr), 2;

  // The script is the program: it names the log.
  int count = argc - 1;
  if (const int status = dragnet_start(&profiler, &count, argv + 1, "-hi -l", 0)) return status;
  static CallTracker calls(profiler);
  tracker = &calls;
  std::atexit(finish);  // for os.exit

  lua_State* const lua = lua_newstate(allocate, nullptr);
  if (lua == nullptr) return std::fputs("dragnet-lua: not enough memory\n", stderr), 1;
  lua_setwarnf(lua, print_warning, nullptr);
  lua_pushcfunction(lua, run_script);
  lua_pushinteger(lua, count);
  lua_pushlightuserdata(lua, argv + 1);
  const bool failed = lua_pcall(lua, 2, 0, 0) != LUA_OK;
  if (failed) std::fprintf(stderr, "dragnet-lua: %s\n", lua_tostring(lua, -1));

  // Before the state is closed, so that the last census shows what the script still held.
  finish();
  lua_close(lua);
  return failed ? 1 : 0;
}

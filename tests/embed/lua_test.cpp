#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/embed/profile.hpp"
#include "tests/support/command.hpp"

namespace dragnet::test {
namespace {

using testing::HasSubstr;

class Lua : public testing::Test {
 protected:
  void SetUp() override {
    if (!installed("dragnet-lua")) GTEST_SKIP() << "the examples are not built";
  }

  Outcome run(const std::string& script, const std::string& arguments = "") {
    write_file(folder / "s.lua", script);
    return shell("dragnet-lua s.lua " + arguments, folder.path());
  }
  nlohmann::json report(const std::string& options = "") {
    return report_of(folder / "s.lua.eventlog", options);
  }

  Scratch folder;
};

TEST_F(Lua, TheExamplesLeakIsNamedByItsLine) {
  const Outcome outcome = run(read_file(DRAGNET_SOURCE_DIR "/examples/lua/sessions.lua"),
                              "50000 +RTS --census-bytes=1m");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const nlohmann::json leaks = report()["leaks"];
  ASSERT_FALSE(leaks.empty());
  EXPECT_THAT(leaks[0]["name"].get<std::string>(), HasSubstr("remember"));
  EXPECT_EQ(leaks[0]["location"], "s.lua:15");
}

TEST_F(Lua, TheLastCensusEqualsLuasOwnCount) {
  const Outcome outcome = run(R"(
    kept = {}
    for i = 1, 5000 do kept[i % 700] = {tostring(i), function() return i end} end
    collectgarbage()
    io.write(math.tointeger(collectgarbage("count") * 1024))
    os.exit(0))",
                              "+RTS --no-automatic-heap-samples");
  EXPECT_EQ(report()["peak_bytes"].dump(), outcome.out);
}

TEST_F(Lua, StacksSurviveErrorsTailCallsAndCoroutines) {
  run(R"(local function fail() error("no") end
         local function deep() fail() return 1 end
         local function build(n) local text = ("x"):rep(n) return text end
         local function tail(n) return build(n) end
         local function worker() coroutine.yield() local text = build(3000000) return text end
         local function outer()
           pcall(deep)
           a = build(1000000)
           b = tail(1000000)
           local resume = coroutine.wrap(worker)
           resume()
           c = resume()
         end
         outer() collectgarbage())",
      "+RTS -hc -L100 --no-automatic-heap-samples");
  const std::string hp = read_file(folder / "s.lua.hp");
  EXPECT_THAT(hp, HasSubstr("build/outer/main\t200"));
  EXPECT_THAT(hp, HasSubstr("build/function@5/outer/main\t300"));
}

TEST_F(Lua, ScriptsBehaveAsUnderTheStandardInterpreter) {
  if (!installed("lua5.4")) GTEST_SKIP() << "needs lua5.4";
  const Outcome ours = run(R"(
    print(#arg, arg[0], ...)
    print(collectgarbage("incremental"))
    for i = 1, 3000 do coroutine.wrap(function() coroutine.yield(i) end)() end
    local function down(n) return n == 0 and 0 or 1 + down(n - 1) end
    print(down(100000), load(string.dump(down, true)) ~= nil, load(string.dump(function() return #{1} end, true))())
    warn("hidden") warn("@on") warn("shown ", "whole")
    setmetatable({}, {__gc = function() print("finalised") end})
    os.exit(3, true))",
                           "one 'two words' +RTS -i0.001");
  const Outcome theirs = shell("lua5.4 s.lua one 'two words'", folder.path());
  EXPECT_EQ(ours.status, 3);
  EXPECT_EQ(ours.out, theirs.out);
  EXPECT_EQ(ours.err, theirs.err);
  EXPECT_EQ(report()["truncated"], false);
}

TEST_F(Lua, AnErrorLeavesAWholeLog) {
  const Outcome outcome = run("dragnet.mark('start') error('broken')");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("s.lua:1: broken"));
  EXPECT_EQ(report()["truncated"], false);
}

TEST_F(Lua, ItSaysThatItCannotReportUses) {
  const Outcome outcome = run("", "+RTS -hb");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("reports only born and died"));
  EXPECT_THAT(shell("dragnet-lua --help").out, HasSubstr("used  no"));
}

}  // namespace
}  // namespace dragnet::test

// Programs that others wrote give the same output and status, and a log that shows their heap.
#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

class RealPrograms : public NativeTest {
 protected:
  void expect_profiled(const std::string& command, double least_peak) {
    const Outcome outcome = expect_unchanged(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NE(outcome.out, "");
    EXPECT_GT(summary().peak, least_peak);
    EXPECT_FALSE(summary().is_truncated);
    expect_ghc_accepts();
  }
};

TEST_F(RealPrograms, Python) {
  SKIP_WITHOUT("python3");
  write_file(folder_ / "a.py", R"(
import concurrent.futures as futures, json, subprocess, zlib
def work(n): return zlib.crc32(json.dumps({i: str(i) * n for i in range(30000)}).encode())
kept = [str(i) * 9 for i in range(200000)]
with futures.ThreadPoolExecutor(4) as pool: print(list(pool.map(work, range(4))))
with futures.ProcessPoolExecutor(2) as pool: print(list(pool.map(work, range(2))))
print(subprocess.check_output(["echo", kept[7]]))
)");
  expect_profiled("env PYTHONMALLOC=malloc python3 a.py", 10e6);
}

TEST_F(RealPrograms, PythonsOwnPoolIsPointedOut) {
  SKIP_WITHOUT("python3");
  const Outcome outcome = profile(
      "python3 -c 'import time; a = [str(i) * 40 for i in range(600000)]; time.sleep(0.3)'");
  EXPECT_THAT(outcome.err, HasSubstr("PYTHONMALLOC=malloc"));
}

TEST_F(RealPrograms, Sqlite) {
  SKIP_WITHOUT("sqlite3");
  expect_profiled(
      "sqlite3 :memory: \"create table t as with recursive n(i) as (select 1 union all select i + "
      "1 "
      "from n where i < 200000) select i, printf('item-%d', i * 31 % 1009) as s from n; "
      "create index x on t(s); select count(distinct s), sum(i) from t\"",
      4e6);
  EXPECT_THAT(summary().bands.at(0).name, HasSubstr("sqlite3"));
  EXPECT_FALSE(summary().has("sqlite3Malloc"));
}

TEST_F(RealPrograms, Lua) {
  SKIP_WITHOUT("lua5.4");
  expect_profiled(
      "lua5.4 -e 'local t = {} for i = 1, 200000 do t[i] = {name = \"row\" .. i} end "
      "print(#t, pcall(error, t[9].name))'",
      10e6);
}

TEST_F(RealPrograms, Clang) {
  SKIP_WITHOUT("clang++");
  write_file(folder_ / "a.cpp",
             "#include <map>\nint f(std::map<int, int>& m) { return ++m[m.size()]; }");
  expect_profiled("clang++ -O2 -S a.cpp -o -", 4e6);
}

TEST_F(RealPrograms, Git) {
  SKIP_WITHOUT("git");
  ASSERT_EQ(run("git init -q . && for i in 1 2 3 4; do seq $i 300000 > numbers && git add numbers "
                "&& git -c user.name=t -c user.email=t@example.org commit -qm $i; done")
                .status,
            0);
  expect_profiled("git log -p --stat HEAD~3..", 4e6);
  EXPECT_EQ(profile("git gc -q").status, 0);
  EXPECT_EQ(run("git fsck").status, 0);
}

TEST_F(RealPrograms, Node) {
  SKIP_WITHOUT("node");
  write_file(folder_ / "a.js", R"(
const buffers = Array.from({length: 2000}, (_, i) => Buffer.alloc(10000, i));
require('zlib').gzip(Buffer.concat(buffers), (_, packed) => console.log(packed.length));
console.log(require('child_process').execSync('echo child').toString());
)");
  expect_profiled("node a.js", 15e6);
}

TEST_F(RealPrograms, Rust) {
  SKIP_WITHOUT("rustc");
  for (const char* mangling : {"", " -C symbol-mangling-version=v0"}) {
    ASSERT_EQ(run("rustc -O -g " + quote(DRAGNET_SOURCE_DIR "/tests/native/programs/inventory.rs") +
                  mangling)
                  .status,
              0);
    expect_profiled("./inventory", 15e6);
    const Band largest = summary().bands.at(0);
    EXPECT_THAT(largest.name, testing::ContainsRegex("inventory::Inventory>?::stock$"));
    EXPECT_THAT(largest.location, testing::EndsWith("inventory.rs:11"));
  }
}

TEST_F(RealPrograms, ShellPipeline) {
  const Outcome outcome = expect_unchanged(
      "bash -c 'seq 300000 | sort -r | awk \"{ n[\\$1]++ } END { print length(n) }\" | (read -r n; "
      "echo $n); yes | head -1; echo ${PIPESTATUS[0]}'");
  EXPECT_THAT(outcome.out, testing::StartsWith("300000\ny\n"));
  EXPECT_GT(summary("run.sort.*.eventlog").peak, 1e6);
  EXPECT_GT(summary("run.awk.*.eventlog").peak, 1e6);
}

// It listens on the first free port that it can have, and is only spoken to once it has it.
TEST_F(RealPrograms, RedisUnderLoad) {
  SKIP_WITHOUT("redis-server");
  write_file(folder_ / "load.sh", R"(
for _ in 1 2 3 4 5; do
  port=$((20000 + RANDOM % 10000))
  : > server.log
  "$@" redis-server --bind 127.0.0.1 --port $port --save '' --io-threads 2 \
    --enable-debug-command local > server.log &
  until grep -q 'Ready to accept' server.log || ! kill -0 $! 2> /dev/null; do sleep 0.02; done
  grep -q 'Ready to accept' server.log && break
done
grep -q 'Ready to accept' server.log || exit 1
ask() { redis-cli -h 127.0.0.1 -p $port "$@"; }
ask debug populate 100000 key 200
ask bgsave
redis-benchmark -h 127.0.0.1 -p $port -n 20000 -c 20 -P 16 -t set,get,incr -q > /dev/null
ask get counter:__rand_int__
ask del key:__rand_int__
ask debug digest
ask flushall async
ask shutdown nosave
wait $!
)");
  const Outcome plain = run("bash load.sh && rm -f dump.rdb");
  const Outcome profiled = run("bash load.sh dragnet -o run.eventlog --");
  EXPECT_EQ(profiled.status, 0) << profiled.err;
  EXPECT_THAT(profiled.out, HasSubstr("20000"));
  EXPECT_EQ(profiled.out, plain.out);
  EXPECT_GT(summary().peak, 15e6);
  EXPECT_THAT(summary().bands.at(0).name, Not(HasSubstr("malloc")));
}

}  // namespace
}  // namespace dragnet::test

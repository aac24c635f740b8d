#include <fmt/core.h>

#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

class Export : public CommandTest {
 protected:
  // What Go's pprof adds up for one sample type.
  std::string pprof_total(const std::string& file, const std::string& type,
                          const std::string& unit) {
    output("hp2report " + quote(file) + " -o out.pb.gz");
    return output(
        fmt::format("HOME=$PWD go tool pprof -top -unit={} -sample_index={} out.pb.gz | sed -nE "
                    "'s/.* of ([0-9]+)B? total/\\1/p'",
                    unit, type));
  }

  void expect_same_totals_in_pprof(const std::string& file) {
    SCOPED_TRACE(file);
    const json found = report(quote(file));
    if (found["kind"] == "heap") {
      EXPECT_EQ(pprof_total(file, "inuse_space", "B"), found["peak_bytes"].dump() + '\n');
      return;
    }
    EXPECT_EQ(pprof_total(file, "samples", "count"), found["total_ticks"].dump() + '\n');
    EXPECT_EQ(pprof_total(file, "alloc_space", "B"), found["total_alloc_bytes"].dump() + '\n');
  }
};

TEST_F(Export, PprofReadsTheSameTotals) {
  if (!installed("go")) GTEST_SKIP() << "go is not installed";
  for (const char* name :
       {"shared-leaf.hc.eventlog", "info-table.hi.eventlog", "odd-labels.hp", "biography.hb.hp",
        "spaces-in-columns.prof", "json-unescaped-quotes.prof"}) {
    expect_same_totals_in_pprof(kAwkward + name);
  }
  SKIP_WITHOUT_PUBLIC_CORPUS();
  for (const char* name : {"hoogle.prof", "purs.prof", "hegg-test.prof",
                           "haskell-book-detailed.prof", "Describe2.hp.gz"})
    expect_same_totals_in_pprof(kPublic + name);
}

TEST_F(Export, FoldedStacksAddUpToTheMeasure) {
  const std::string file = quote(kAwkward + "spaces-in-columns.prof");
  const std::string sum = " | awk '{ sum += $NF } END { print sum }'";
  EXPECT_EQ(output("hp2report --format folded " + file + sum), "420\n");
  EXPECT_EQ(output("hp2report --format folded --measure alloc " + file + sum), "73400320\n");
  EXPECT_THAT(refusal("hp2report --format folded --measure drag " + file),
              HasSubstr("only ticks, time, alloc, entries"));
}

TEST_F(Export, NamesStayTextInEveryFormat) {
  write("x.hp", hp_file({{"=cmd(\"a\",b)", {30, 30}}, {"<b>&;\xff", {20, 20}}}));
  const std::string table = output("hp2report x.hp --format csv");
  EXPECT_THAT(table, HasSubstr("\n\"'=cmd(\"\"a\"\",b)\",,30,"));
  EXPECT_EQ(output("hp2report x.hp --format folded"), "<b>&,\\xff 20\n=cmd(\"a\",b) 30\n");
  output("hp2report x.hp -o x.svg");
  EXPECT_THAT(output("python3 -c \"import xml.etree.ElementTree as t; "
                     "print(*t.parse('x.svg').getroot().itertext())\""),
              HasSubstr("<b>&;\\xff"));
}

TEST_F(Export, AnHpFileReadsBackTheSame) {
  const std::string file = quote(kAwkward + "retainers.hr.hp");
  output("hp2report " + file + " -o out.hp");
  EXPECT_EQ(report("out.hp --bands 0")["top"], report(file + " --bands 0")["top"]);
}

TEST_F(Export, AFailedWriteLeavesNoHalfFileAndKeepsTheOldOne) {
  write("out.html", "old");
  const std::string input = quote(kAwkward + "short-spike.hp");
  EXPECT_THAT(refusal("ulimit -f 1; hp2report " + input + " -o out.html"),
              HasSubstr("File too large"));
  EXPECT_EQ(read("out.html"), "old");
  EXPECT_THAT(refusal("hp2report " + input + " -o nowhere/out.html"), HasSubstr("No such file"));
  EXPECT_THAT(refusal("hp2report " + input + " --json > /dev/full"), HasSubstr("No space left"));
  EXPECT_EQ(output("ls -A"), "out.html\n");
}

TEST_F(Export, AnInputIsNeverReplaced) {
  const std::string original = hp_file({{"a", {1}}});
  write("x.hp", original);
  output("ln -s x.hp link.svg; ln x.hp hard.csv");
  for (const char* call :
       {"x.hp -o ./x.hp", "x.hp -o link.svg", "x.hp -o hard.csv", "- -o x.hp < x.hp"}) {
    EXPECT_THAT(refusal(fmt::format("hp2report {}", call)), HasSubstr("it is an input"));
  }
  EXPECT_EQ(read("x.hp"), original);
}

TEST_F(Export, APageThatCannotBeWrittenDoesNotCostTheSummary) {
  write("x.hp", hp_file({{"a", {1}}}));
  const Outcome outcome = run("mkdir x.hp.html; hp2report x.hp");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Peak 1 B"));
  EXPECT_THAT(outcome.err, HasSubstr("cannot write x.hp.html"));
}

TEST_F(Export, EventsComeInTimeOrder) {
  write("log", Log()
                   .on(1)
                   .add(Event::user_marker, 2, Fields().raw("late\n"))
                   .on(0)
                   .add(Event::run_thread, 1, Fields().u32(7))
                   .finished());
  EXPECT_EQ(output("hp2report events log"),
            "   1.000000000   0 run_thread thread=7\n   2.000000000   1 user_marker "
            "text=\"late\\x0a\"\n");
  EXPECT_EQ(
      output("hp2report events log --to 1.5 | wc -l; hp2report events log --match marker | wc -l"),
      "1\n1\n");
}

}  // namespace
}  // namespace dragnet::test

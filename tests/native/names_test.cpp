#include <algorithm>

#include "hp2report/native/function_names.hpp"
#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

std::string readable(std::string_view symbol) {
  return report::native::shortened(report::native::demangled(symbol));
}

TEST(FunctionNames, AreDemangledAndShortened) {
  EXPECT_EQ(readable("parse.constprop.0.cold"), "parse");
  EXPECT_EQ(readable("_ZNSt6vectorIiSaIiEE9push_backERKi"), "std::vector::push_back");
  EXPECT_EQ(readable("_ZN12_GLOBAL__N_14loadB5cxx11Ev"), "load");
  EXPECT_EQ(readable("_ZZ4workiENKUlvE_clEv"), "work::{lambda#1}::operator()");
  EXPECT_EQ(readable("_ZN3BoxIiElsEi"), "Box::operator<<");
  EXPECT_EQ(readable("_ZN3BoxIiEptEv"), "Box::operator->");
  EXPECT_EQ(readable("_ZStplIcEvT_"), "std::operator+");
  EXPECT_EQ(readable("_ZStlsIcEvT_"), "std::operator<<");
  EXPECT_EQ(readable("_ZNSt7__cxx114listIiSaIiEE5clearEv"), "std::list::clear");
  EXPECT_EQ(readable("_Znam"), "operator new[]");
  EXPECT_EQ(readable("_ZN4shop5stock17h0123456789abcdefE"), "shop::stock");
  EXPECT_EQ(readable("_RINvCs1234_4shop5stockmEB2_"), "shop::stock");
  EXPECT_EQ(report::native::shortened("<a::B<T> as c::D>::make"), "<a::B as c::D>::make");
}

class Names : public NativeTest {
 protected:
  // "names.cpp:21", by the comment on that line.
  static std::string line_of(const std::string& function) {
    const std::string source = read_file(DRAGNET_SOURCE_DIR "/tests/native/programs/names.cpp");
    const auto comment = static_cast<std::ptrdiff_t>(source.find("// line of " + function));
    return "names.cpp:" +
           std::to_string(1 + std::count(source.begin(), source.begin() + comment, '\n'));
  }

  static void expect_site(const Summary& sites, const std::string& function) {
    const Band band = sites.band(function);
    EXPECT_EQ(band.name, function);
    EXPECT_THAT(band.location, testing::EndsWith(line_of(function)));
    EXPECT_NEAR(band.peak, 20e6, 4 * band.error + 1000) << function;
  }

  static void expect_sites(const Summary& sites) {
    for (const char* function :
         {"shop::Index::add", "fill_vector", "inlined_maker", "copies_text"}) {
      expect_site(sites, function);
    }
  }

  void profile_copy(const std::string& preparation = "true") {
    ASSERT_EQ(run("cp " + program("names") + " . && " + preparation).status, 0);
    outcome_ = profile("./names", "--seed 1");
    ASSERT_EQ(outcome_.status, 0);
  }

  Outcome outcome_;
};

TEST_F(Names, SitesAreTheProgramsOwnLinesAndTheLogNeedsNoBinary) {
  profile_copy();
  ASSERT_EQ(run("rm names").status, 0);
  expect_sites(summary());
  EXPECT_THAT(summary().band("main::").location, testing::EndsWith(line_of("main::")));
  EXPECT_TRUE(summary("run.eventlog --by stack").has("inlined_maker/main"));
  EXPECT_TRUE(summary("run.eventlog --by type").has("std::vector"));
  expect_ghc_accepts();
  if (installed("ghc-events")) {
    EXPECT_THAT(run("ghc-events show run.eventlog | grep 'Info Table'").out,
                HasSubstr("inlined_maker"));
  }
}

TEST_F(Names, ComeFromClangsDwarfAndFromSplitDwarf) {
  SKIP_WITHOUT("clang++");
  const std::string build =
      "clang++ -O1 -g -gsplit-dwarf -fno-builtin -fno-optimize-sibling-calls -c -I " +
      quote(DRAGNET_SOURCE_DIR "/include") + " " +
      quote(DRAGNET_SOURCE_DIR "/tests/native/programs/names.cpp") + " && clang++ names.o -o names";
  profile_copy(build);
  expect_sites(summary());
}

TEST_F(Names, StrippedCodeShowsItsOffsetUntilTheSymbolsCome) {
  profile_copy("mkdir hidden && objcopy --only-keep-debug names hidden/names.debug && strip names");
  EXPECT_THAT(outcome_.err, HasSubstr("names+0x"));
  EXPECT_THAT(outcome_.err, HasSubstr("Build it with -g"));
  EXPECT_FALSE(summary().has("fill_vector"));
  expect_sites(summary("run.eventlog --debug-dir hidden"));

  ASSERT_EQ(run("id=$(readelf -n names | awk '/Build ID/ {print $3}'); "
                "install -D hidden/names.debug root/.build-id/${id:0:2}/${id:2}.debug; rm names; "
                "hp2report --no-page --save-names --debug-dir root run.eventlog")
                .status,
            0);
  EXPECT_FALSE(summary().is_truncated);
  expect_sites(summary());
}

TEST_F(Names, ComeFromACompressedDebugLink) {
  profile_copy(
      "objcopy --only-keep-debug --compress-debug-sections names names.dbg && strip names && "
      "objcopy --add-gnu-debuglink=names.dbg names");
  expect_sites(summary());
}

TEST_F(Names, AreNotBorrowedFromAnotherBuild) {
  ASSERT_EQ(run("cp " + program("names") + " . && DRAGNET_OUTPUT=run.eventlog LD_PRELOAD=" +
                quote(DRAGNET_PRELOAD) + " ./names && cp " + program("every_function") + " names")
                .status,
            0);
  for (const Band& band : summary().bands) EXPECT_EQ(band.location, "");
  EXPECT_THAT(run("hp2report --no-page run.eventlog").out, HasSubstr("has been rebuilt"));
}

TEST_F(Names, SkipPassesOverAWrapper) {
  profile_copy();
  EXPECT_TRUE(summary().has("grab"));
  expect_site(summary("run.eventlog --skip 'gr?b'"), "wants_memory");
  EXPECT_THAT(profile("./names", "--skip grab --focus grab").err, HasSubstr("wants_memory"));
}

TEST_F(Names, FocusKeepsTheStacksThroughAFunction) {
  profile_copy();
  const Summary focused = summary("run.eventlog --focus load_settings");
  EXPECT_NEAR(focused.peak, 200e6, 10e6);
  EXPECT_FALSE(focused.has("fill_vector"));
  EXPECT_TRUE(summary("run.eventlog --focus add").has("shop::Index::add"));
  EXPECT_EQ(run("hp2report --no-page run.eventlog --focus absent").status, 2);
}

TEST_F(Names, SmallSitesAreRolledUpToTheirCaller) {
  profile_copy();
  EXPECT_THAT(outcome_.err, HasSubstr("small sites"));
  const Summary rolled = summary("run.eventlog --roll-up");
  EXPECT_NEAR(rolled.band("load_settings and callees").peak, 200e6, 10e6);
  EXPECT_EQ(rolled.peak, summary().peak);
}

}  // namespace
}  // namespace dragnet::test

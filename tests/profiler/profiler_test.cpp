#include "profiler/profiler.hpp"

#include <gmock/gmock.h>

#include <random>

namespace dragnet::profiler {
namespace {

using testing::HasSubstr;

class StringWriter final : public LogWriter {
 public:
  explicit StringWriter(std::string& text) : text_(text) {}
  std::error_code write(std::string_view bytes) noexcept override {
    text_ += bytes;
    return {};
  }

 private:
  std::string& text_;
};

// Many cells and eras, so that spans are evicted and corrections are flushed in mid-run.
TEST(Profiler, CorrectionsSurviveFullTables) {
  constexpr std::size_t kObjects = 120'000;
  constexpr Era kEras = 150;
  Profiler profiler({});
  const Ledger* ledgers[] = {&profiler.add_ledger(), &profiler.add_ledger()};
  struct Object {
    CellId cell;
    EraWord word;
    Era first_use = 0;
    Era last_use = 0;
  };
  std::vector<Object> objects;
  for (std::uint32_t i = 0; i < kObjects; ++i) {
    const CellId cell = profiler.catalogue().intern(
        Cell{0, profiler.catalogue().intern(Site{1, "", "", ""}), i % 1500});
    objects.push_back({cell, ledgers[0]->tally().born(cell, 1)});
  }

  std::minstd_rand random(1);
  for (Era era = 1; era <= kEras; ++era) {
    for (int use = 0; use < 1500; ++use) {
      Object& object = objects[random() % kObjects];
      object.word = ledgers[random() % 2]->tally().used(object.cell, object.word, 1);
      if (object.first_use == 0) object.first_use = era;
      object.last_use = era;
    }
    profiler.census({});
  }
  profiler.flush_corrections();

  format::Biography expected;
  for (const Object& object : objects) {
    expected += object.first_use == 0
                    ? format::Biography{.void_ = kEras}
                    : format::Biography{.lag = object.first_use - 1,
                                        .use = object.last_use - object.first_use + 1,
                                        .drag = kEras - object.last_use};
  }
  EXPECT_EQ(profiler.sampler().history(), expected);
}

std::string hp_of_stack(std::size_t label_length, const std::vector<std::string>& labels) {
  Settings settings;
  settings.breakdown = format::Breakdown::stack;
  settings.label_length = label_length;
  settings.job = "a\"b\nc";
  Profiler profiler(settings);
  std::string text;
  profiler.start_hp(std::make_unique<StringWriter>(text), "hp");
  Catalogue& catalogue = profiler.catalogue();
  StackId stack = builtin::main;
  for (const std::string& label : labels)
    stack = catalogue.stacks.push(stack, catalogue.stacks.intern({label, "Main", ""}));
  profiler.add_ledger().tally().born(
      catalogue.intern(Cell{stack, catalogue.intern(Site{1, "", "", ""})}), 24);
  profiler.finish({});
  return text;
}

TEST(Profiler, StackLabelsAreCutAsInGhcButNeverInsideACharacter) {
  EXPECT_THAT(hp_of_stack(25, {"aVeryLongCostCentre", "inner_one"}),
              HasSubstr("\n(6)inner_one/aVeryLongCo...\t24\n"));
  EXPECT_THAT(hp_of_stack(25, {"CAF", "two words"}), HasSubstr("\n(6)two_words/Main.CAF\t24\n"));
  EXPECT_THAT(hp_of_stack(7, {"ééééé"}), HasSubstr("\n(5)é...\t24\n"));
  EXPECT_THAT(hp_of_stack(25, {}),
              testing::AllOf(HasSubstr("\nMAIN\t24\n"), testing::StartsWith("JOB \"a\"\"b c\"\n")));
}

TEST(Profiler, RefusesMoreCellsThanItsLimit) {
  Settings settings;
  settings.max_cells = 2;
  Catalogue catalogue(settings);
  catalogue.intern(Cell{0, 0, 1});
  catalogue.intern(Cell{0, 0, 2});
  EXPECT_EQ(catalogue.intern(Cell{0, 0, 1}), 0);
  EXPECT_THROW(catalogue.intern(Cell{0, 0, 3}), LimitReached);
}

}  // namespace
}  // namespace dragnet::profiler

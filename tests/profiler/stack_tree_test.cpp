// The worked examples of GHC's rules. Stacks are written outermost first.
#include "profiler/stack_tree.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "profiler/retainer_sets.hpp"

namespace dragnet::profiler {
namespace {

class Stacks : public testing::Test {
 protected:
  StackId stack(const std::string& labels) {
    StackId id = builtin::main;
    std::istringstream list(labels);
    for (std::string label; std::getline(list, label, ',');) {
      id = tree_.push(id, tree_.intern({label, "M", "", label == "CAF"}));
    }
    return id;
  }
  StackId enter(const std::string& caller, const std::string& function) {
    return tree_.enter_function(stack(caller), stack(function));
  }

  StackTree tree_;
};

TEST_F(Stacks, PushCutsBackToACentreThatIsThereAlready) {
  EXPECT_EQ(stack("a,b,c,c"), stack("a,b,c"));
  EXPECT_EQ(stack("a,b,c,c,a"), stack("a"));
  EXPECT_EQ(stack("a,b,c,c,a,d"), stack("a,d"));
  EXPECT_NE(stack("a,b"), stack("b,a"));
}

TEST_F(Stacks, AFunctionFromACafLeavesTheCafOut) {
  EXPECT_EQ(enter("p,k", "CAF"), stack("p,k"));
  EXPECT_EQ(enter("p,k", "CAF,g"), stack("p,k,g"));
  EXPECT_EQ(enter("a,b", "CAF,a"), stack("a"));
  EXPECT_EQ(enter("CAF,p", "p,g"), stack("CAF,p,g"));
}

TEST_F(Stacks, AFunctionAddsWhatFollowsTheCommonPrefix) {
  EXPECT_EQ(enter("p,q", "p,q"), stack("p,q"));
  EXPECT_EQ(enter("p,q", "p,x,y"), stack("p,q,x,y"));
  EXPECT_EQ(enter("p", "p,x,y"), stack("p,x,y"));
  EXPECT_EQ(enter("p,q", "p"), stack("p,q"));
  EXPECT_EQ(enter("CAF,p,q", "CAF,p,x"), stack("CAF,p,q,x"));
}

TEST(RetainerSet, IsTheSameInAnyOrderAndBecomesMany) {
  RetainerSets sets(2);
  const RetainerSetId both = sets.with(sets.with(RetainerSets::kEmpty, 7), 9);
  EXPECT_EQ(sets.with(sets.with(RetainerSets::kEmpty, 9), 7), both);
  EXPECT_EQ(sets.with(both, 7), both);
  EXPECT_EQ(sets.with(both, 8), RetainerSets::kMany);
}

}  // namespace
}  // namespace dragnet::profiler

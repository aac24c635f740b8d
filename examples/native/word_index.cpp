// A small search service with two common kinds of waste. docs/native.md finds them.
//
//   word-index          as first written
//   word-index --lean   with both fixed
#include <cstdio>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dragnet/markers.h"

namespace {

constexpr int kDocuments = 40'000;
constexpr int kWords = 2'000;

using Index = std::unordered_map<std::string, std::vector<int>>;

std::string word(unsigned number) { return "keyword-" + std::to_string(number % kWords); }

// Stands in for reading files.
std::vector<std::string> read_corpus() {
  std::minstd_rand random;
  std::vector<std::string> documents(kDocuments);
  for (std::string& text : documents) {
    for (int count = 0; count < 70; ++count) text += word(random()) + ' ';
  }
  return documents;
}

Index build_index(const std::vector<std::string>& documents) {
  Index index;
  for (int id = 0; id < kDocuments; ++id) {
    for (std::string_view rest = documents[id]; !rest.empty();) {
      const std::size_t space = rest.find(' ');
      index[std::string(rest.substr(0, space))].push_back(id);
      rest.remove_prefix(space + 1);
    }
  }
  return index;
}

// For a results page, which few queries ask for.
std::string highlight(const std::string& text) { return "<p class=result>" + text + "</p>"; }

long serve(const Index& index) {
  std::minstd_rand random;
  long hits = 0;
  for (int query = 0; query < 1'500'000; ++query) {
    for (const int id : index.at(word(random()))) hits += id & 1;
  }
  return hits;
}

}  // namespace

int main(int argc, char** argv) {
  const bool lean = argc > 1 && std::string_view(argv[1]) == "--lean";
  dragnet_phase("load");
  std::vector<std::string> documents = read_corpus();
  const Index index = build_index(documents);

  std::vector<std::string> previews;
  if (lean) {
    documents = std::vector<std::string>();
  } else {
    previews.reserve(documents.size());
    for (const std::string& text : documents) previews.push_back(highlight(text));
  }

  dragnet_phase("serve");
  std::printf("%ld hits\n", serve(index));
}

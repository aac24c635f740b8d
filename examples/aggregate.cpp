// Summarises a web server's access log by path, and leaks while it does.
//
//   aggregate [LINES] [fixed] +RTS -hi -l
#include <cstdio>
#include <dragnet/dragnet.hpp>
#include <string>

using namespace dragnet;

namespace {

struct Request {
  Text path;
  long bytes;
};

struct Totals {
  long hits;
  Lazy<long> bytes;
};
using Summary = Map<Text, Totals>;

// Stands in for reading a file: the lines come as they are needed.
ListCell<Text> read_lines(long left, unsigned long seed) {
  SCC();
  if (left == 0) return nil;
  seed = seed * 6364136223846793005 + 1442695040888963407;
  const std::string line = "GET /articles/" + std::to_string((seed >> 33) % 200) + " 200 " +
                           std::to_string((seed >> 20) % 50000);
  return NEW(Cons{TEXT(line), LAZY(read_lines, left - 1, seed)});
}

Request parse_line(const Text& line) {
  SCC();
  const std::string_view text = line->view();
  const std::string_view rest = text.substr(text.find(' ') + 1);
  return {TEXT(rest.substr(0, rest.find(' '))),
          std::stol(std::string(rest.substr(rest.rfind(' ') + 1)))};
}

long add(Lazy<long> total, long more) { return total.take() + more; }

Summary count_path(Summary summary, const Request& request, bool fixed) {
  SCC();
  return map::alter(std::move(summary), request.path, [&](std::optional<Totals> old) {
    Totals totals = old ? *std::move(old) : Totals{0, NEW(0L)};
    // Nothing needs this sum until the report, so each request leaves a thunk behind.
    Lazy<long> bytes = LAZY(add, std::move(totals.bytes), request.bytes);
    if (fixed) bytes = force(std::move(bytes));
    return Totals{totals.hits + 1, std::move(bytes)};
  });
}

void report(Summary summary) {
  SCC();
  long hits = 0;
  long bytes = 0;
  const long paths = map::size(summary);
  for (const auto& [path, totals] : list::each(map::entries(std::move(summary)))) {
    hits += totals.hits;
    bytes += *totals.bytes;
  }
  std::printf("%ld requests for %ld paths, %ld bytes\n", hits, paths, bytes);
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [](const Arguments& arguments) {
    const long lines = arguments.empty() ? 3'000'000 : std::stol(arguments[0]);
    const bool fixed = arguments.size() > 1 && arguments[1] == "fixed";

    trace_marker("reading");
    Summary summary;
    for (const Request& request :
         list::each(list::map(FUN(parse_line), LAZY(read_lines, lines, 1UL)))) {
      summary = count_path(std::move(summary), request, fixed);
    }
    trace_marker("reporting");
    report(std::move(summary));
    return 0;
  });
}

#include "hp2report/page/page.hpp"

#include <nlohmann/json.hpp>

#include "hp2report/page/write/describe.hpp"
#include "hp2report/page/write/excerpts.hpp"
#include "hp2report/page/write/shell.hpp"

namespace dragnet::report {
namespace {

void write_document(page::Json contents, page::Draft draft, Output& out) {
  contents["version"] = DRAGNET_VERSION;
  page::Json& sources = contents["sources"] = page::Json::object();
  for (const auto& [location, excerpt] : draft.excerpts.found()) {
    sources[location] = {
        {"first", excerpt.first}, {"line", excerpt.line}, {"lines", excerpt.lines}};
  }
  const page::Shell shell = page::shell();
  out.write(shell.before_archive);
  out.write(std::move(draft.archive).seal(contents));
  out.write(shell.after_archive);
}

}  // namespace

void write_page(const Report& report, const PageOptions& options, Output& out) {
  page::Draft draft(options);
  page::Json contents = {{"runs", page::Json::array({page::describe_run(report, draft)})}};
  write_document(std::move(contents), std::move(draft), out);
}

void write_diff_page(const Diff& diff, const PageOptions& options, Output& out) {
  page::Draft draft(options);
  // The later run goes first, since the source folder is more likely to match it.
  page::Json after = page::describe_run(diff.after, draft);
  page::Json contents = {
      {"runs", page::Json::array({page::describe_run(diff.before, draft), std::move(after)})},
      {"diff", page::describe_diff(diff, draft)}};
  write_document(std::move(contents), std::move(draft), out);
}

}  // namespace dragnet::report

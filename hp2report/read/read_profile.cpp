#include "hp2report/read/read_profile.hpp"

#include "hp2report/base/refusal.hpp"
#include "hp2report/read/lines.hpp"
#include "hp2report/read/readers.hpp"

namespace dragnet::report {
namespace {

struct Lookalike {
  std::string_view start;
  std::string_view explanation;
};

constexpr Lookalike kLookalikes[] = {
    {"version https://git-lfs", "it is a Git LFS pointer, not the profile; run `git lfs pull`"},
    {"/annex/objects/", "it is a git-annex pointer, not the profile; run `git annex get`"},
    {"<", "unknown format: it looks like a web page, not a profile; download the raw file"},
    {"%!PS", "unknown format: it is PostScript; give the .hp file that it was drawn from"},
    {"\177ELF", "unknown format: it is a program; run it with +RTS -hi -l, or under dragnet"},
    {"PK\3\4", "unknown format: it is a zip archive; unpack it first"},
    {"BZh", "unknown format: bzip2 is not read; use `bzcat FILE | hp2report -`"},
    {"\3757zXZ", "unknown format: xz is not read; use `xzcat FILE | hp2report -`"},
    {"\x1f\x8b", "unknown format: it is compressed twice; unpack it first"},
    {"\x28\xb5\x2f\xfd", "unknown format: it is compressed twice; unpack it first"},
};

Profile read_from(Input input, std::string path) {
  Profile profile;
  profile.path = std::move(path);
  profile.format = detect_format(input);
  switch (profile.format) {
    case FileFormat::eventlog:
      read_eventlog(input, profile);
      break;
    case FileFormat::hp:
      read_hp(input, profile);
      break;
    case FileFormat::prof_text:
      read_prof_text(input, profile);
      break;
    case FileFormat::prof_json:
      read_prof_json(input, profile);
      break;
  }
  // What is left of a file that was only cut is less than one event or line.
  profile.may_go_on = input.ended() && input.window().size() <= format::kMaxPayload + 12;
  return profile;
}

}  // namespace

FileFormat detect_format(Input& input) {
  constexpr std::size_t kSniffed = 4096;
  if (input.peek(4).starts_with("hdrb")) return FileFormat::eventlog;
  if (input.window().starts_with("\xef\xbb\xbf")) input.consume(3);
  const std::string_view start = trimmed(input.peek(kSniffed).substr(0, kSniffed));
  if (start.starts_with("JOB") || start.starts_with("BEGIN_SAMPLE")) return FileFormat::hp;
  if (start.starts_with('{')) return FileFormat::prof_json;
  for (const Lookalike& lookalike : kLookalikes) {
    if (start.starts_with(lookalike.start)) throw Refusal("{}", lookalike.explanation);
  }
  if (start.size() > 262 && start.substr(257, 5) == "ustar") {
    throw Refusal("unknown format: it is a tar archive; unpack it first");
  }
  const auto holds = [plain = with_plain_spaces(start)](std::string_view text) {
    return plain.find(text) != std::string::npos;
  };
  if (holds("Time and Allocation Profiling Report") || holds("Retainer Profiling:") ||
      holds("Retainer sets created")) {
    return FileFormat::prof_text;
  }
  if (!input.trouble().empty()) throw Refusal("cannot read it: {}", input.trouble());
  if (start.empty() && input.window().size() < kSniffed) {
    throw Refusal("it is empty; the program may still be running, or was killed before it wrote");
  }
  throw Refusal("unknown format: it is not an eventlog, a .hp file or a .prof file");
}

Profile read_profile(const std::string& path, const ProgressHook& progress) {
  return read_from(open_input(path, progress), path);
}

Profile parse_profile(std::string_view bytes) { return read_from(open_bytes(bytes), "-"); }

}  // namespace dragnet::report

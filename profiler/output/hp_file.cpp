#include "profiler/output/hp_file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace dragnet::profiler {

std::string hp_word(std::string_view label) {
  constexpr std::size_t kLongestWord = 4000;  // hp2ps has a buffer of 5,000
  std::string word(cut_utf8(label, kLongestWord));
  std::ranges::replace_if(
      word, [](unsigned char c) { return c <= ' ' || c == 0x7F; }, '_');
  constexpr std::string_view kKeywords[] = {"JOB",  "DATE",         "SAMPLE_UNIT", "VALUE_UNIT",
                                            "MARK", "BEGIN_SAMPLE", "END_SAMPLE"};
  const bool misread = word.empty() || word[0] == '"' || std::ranges::count(kKeywords, word) != 0;
  return misread ? "_" + word : word;
}

HpFile::HpFile(Output output, const Settings& settings)
    : output_(std::move(output)),
      with_empty_bands_(settings.breakdown == format::Breakdown::biography) {
  std::string job;
  for (const char c : log_text(settings.job)) {
    job.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
  }
  text_ = fmt::format("JOB \"{}\"\nDATE \"{}\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n",
                      job, report_date());
  put_sample({}, Time{});
  flush();
}

void HpFile::put_sample(const std::vector<Band>& bands, Time taken) {
  const auto microseconds = taken.count() / 1000;
  const std::string time =
      fmt::format("{}.{:06}\n", microseconds / 1000000, microseconds % 1000000);
  text_.append("BEGIN_SAMPLE ").append(time);
  for (const Band& band : bands) {
    if (band.bytes == 0 && !with_empty_bands_) continue;
    const fmt::format_int bytes(band.bytes);
    text_.append(band.hp_label).append(1, '\t').append(bytes.data(), bytes.size()).append(1, '\n');
  }
  text_.append("END_SAMPLE ").append(time);
  if (text_.size() > 1 << 20) flush();
}

void HpFile::flush() {
  output_.write(text_);
  text_.clear();
}

void HpFile::close(Time now) {
  put_sample({}, now);
  flush();
}

}  // namespace dragnet::profiler

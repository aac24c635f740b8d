// The text heap profile that hp2ps reads.
#pragma once

#include <string>
#include <vector>

#include "profiler/bands.hpp"
#include "profiler/output/output.hpp"

namespace dragnet::profiler {

// The format has no quoting, so this makes a label into one word that is not a keyword.
std::string hp_word(std::string_view label);

class HpFile {
 public:
  HpFile(Output output, const Settings& settings);

  void put_sample(const std::vector<Band>& bands, Time taken);
  void flush();
  void close(Time now);

 private:
  Output output_;
  bool with_empty_bands_;
  std::string text_;
};

}  // namespace dragnet::profiler

// GHC's JSON report from -pj, read as a stream.
#include <absl/strings/str_replace.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "hp2report/read/definitions.hpp"
#include "hp2report/read/limits.hpp"
#include "hp2report/read/lines.hpp"
#include "hp2report/read/readers.hpp"

namespace dragnet::report {
namespace {

// The bytes of `start`, then of the input.
class JsonBytes {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  JsonBytes() = default;
  JsonBytes(std::string_view start, Input& input, const std::uint64_t& last_token)
      : start_(start), input_(&input), last_token_(&last_token) {}

  char operator*() const { return start_.empty() ? input_->window().front() : start_.front(); }
  JsonBytes& operator++() {
    start_.empty() ? input_->consume(1) : start_.remove_prefix(1);
    // The parser keeps all of a token, and the space before it.
    limits::require_room(input_->offset() - *last_token_, limits::kLineBytes,
                         "bytes in a JSON value");
    return *this;
  }
  // Only ever compared with the end.
  bool operator==(const JsonBytes& /*end*/) const { return start_.empty() && !input_->fill(1); }

 private:
  std::string_view start_;
  Input* input_ = nullptr;
  const std::uint64_t* last_token_ = nullptr;
};

class ProfJsonReader : public nlohmann::json_sax<nlohmann::json> {
 public:
  ProfJsonReader(Input& input, Profile& profile)
      : input_(input), profile_(profile), definitions_(profile), totals_(profile.time.emplace()) {}

  void read() {
    const std::string_view start = skip_unescaped_arguments() ? "{" : "";
    last_token_ = input_.offset();
    nlohmann::json::sax_parse(JsonBytes(start, input_, last_token_), JsonBytes(), this,
                              nlohmann::json::input_format_t::json, /*strict=*/false);
    if (!has_totals_) {
      throw Refusal(
          "unknown format: it starts like JSON, but is not a time profile from +RTS -pj{}",
          profile_.truncated() ? ", or is cut short" : "");
    }
    if (totals_.nodes == 0 && !profile_.truncated())
      profile_.damage = "the end: there is no call tree";
    if (!rts_arguments_.empty()) profile_.job += " +RTS" + rts_arguments_;
    profile_.job = trimmed(profile_.job);
    profile_.end_time = totals_.seconds;
    profile_.finished = !profile_.truncated();
  }

  bool start_object(std::size_t /*size*/) override {
    if (open_.empty()) return open({Part::report});
    const Open outer = open_.back();
    if (outer.part == Part::centres) {
      centre_ = {};
      return open({Part::centre});
    }
    const bool root = outer.part == Part::report && key_ == "profile";
    if (!root && outer.part != Part::children) return open({});
    ++totals_.nodes;
    return open({Part::node, root ? kMain : definitions_.add_stack(outer.stack, kMain)});
  }

  bool start_array(std::size_t /*size*/) override {
    const Open outer = open_.empty() ? Open{} : open_.back();
    if (outer.part == Part::node && key_ == "children") return open({Part::children, outer.stack});
    if (outer.part != Part::report) return open({});
    if (key_ == "cost_centres") return open({Part::centres});
    return open({key_.ends_with("arguments") ? Part::arguments : Part::other});
  }

  bool end_object() override {
    if (open_.back().part == Part::centre) {
      definitions_.define_cost_centre(centre_.id, centre_.label, centre_.module, centre_.location);
    }
    return end_array();
  }

  bool end_array() override {
    open_.pop_back();
    return seen();
  }

  bool key(std::string& name) override {
    key_ = name;
    return seen();
  }

  bool string(std::string& text) override {
    const Part part = open_.empty() ? Part::other : open_.back().part;
    if (part == Part::arguments) {
      std::string& list = key_ == "arguments" ? profile_.job : rts_arguments_;
      if (list.size() < limits::kLineBytes) list.append(1, ' ').append(text);
    } else if (part == Part::report && key_ == "end_time") {
      profile_.date = text;
    } else if (part == Part::centre) {
      if (key_ == "label") centre_.label = text;
      if (key_ == "module") centre_.module = text;
      if (key_ == "src_loc") centre_.location = text;
    }
    return seen();
  }

  bool number_unsigned(std::uint64_t number) override {
    const Open inner = open_.empty() ? Open{} : open_.back();
    if (inner.part == Part::report) {
      if (key_ == "total_ticks") totals_.ticks = number;
      if (key_ == "total_alloc") totals_.allocated = number;
      if (key_ == "tick_interval") totals_.tick_seconds = static_cast<double>(number) / 1e6;
      has_totals_ = has_totals_ || key_ == "total_alloc";
    } else if (inner.part == Part::centre && key_ == "id") {
      centre_.id = static_cast<std::uint32_t>(number);
    } else if (inner.part == Part::node) {
      Stack& stack = profile_.stacks[inner.stack];
      if (key_ == "entries") stack.costs.entries = number;
      if (key_ == "ticks") stack.costs.ticks = static_cast<double>(number);
      if (key_ == "alloc") stack.costs.allocated = static_cast<double>(number);
      if (key_ == "id" && inner.stack != kMain) {
        stack.cost_centre = definitions_.cost_centre_with_id(static_cast<std::uint32_t>(number));
      }
    }
    return number_float(static_cast<double>(number), {});
  }

  bool number_float(double number, const std::string& /*text*/) override {
    if (open_.size() == 1 && key_ == "total_time") totals_.seconds = std::clamp(number, 0.0, 1e10);
    return seen();
  }

  bool number_integer(std::int64_t /*negative*/) override { return seen(); }
  bool null() override { return seen(); }
  bool boolean(bool /*value*/) override { return seen(); }
  bool binary(binary_t& /*bytes*/) override { return seen(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    std::string_view cause = input_.fill(1) ? "invalid JSON" : "the file ends inside its JSON";
    if (!input_.fill(1) && !input_.trouble().empty()) cause = input_.trouble();
    profile_.damage = fmt::format("byte {}: {}", show_count(input_.offset()), cause);
    return false;
  }

 private:
  enum class Part { other, report, arguments, centres, centre, node, children };
  struct Open {
    Part part = Part::other;
    Index stack = kMain;
  };

  bool open(Open part) {
    limits::require_room(open_.size() / 2, limits::kStackDepth + 2, "levels of nesting");
    open_.push_back(part);
    return seen();
  }

  bool seen() {
    last_token_ = input_.offset();
    return true;
  }

  // GHC does not escape quotes in the program's name and arguments, which come first.
  bool skip_unescaped_arguments() {
    const std::string_view window = input_.peek(limits::kLineBytes / 4);
    const std::string_view head = window.substr(0, window.find("\"end_time\":"));
    if (head.size() == window.size() || nlohmann::json::accept(std::string(head) + "\"\":0}"))
      return false;
    constexpr std::string_view kList = "\"arguments\": [\"";
    if (const std::size_t list = head.find(kList); list != std::string_view::npos) {
      profile_.job = absl::StrReplaceAll(std::string(head.substr(list + kList.size())),
                                         {{"\", \"", " "},
                                          {"\"],", ""},
                                          {"\n\"rts_arguments\": [\"", " +RTS "},
                                          {"\n\"rts_arguments\": [],", ""},
                                          {"\r", ""},
                                          {"\\\\", "\\"}});
    }
    input_.consume(head.size());
    return true;
  }

  Input& input_;
  Profile& profile_;
  Definitions definitions_;
  TimeTotals& totals_;
  std::vector<Open> open_;
  std::string key_;
  std::string rts_arguments_;
  CostCentre centre_;
  std::uint64_t last_token_ = 0;
  bool has_totals_ = false;
};

}  // namespace

void read_prof_json(Input& input, Profile& profile) { ProfJsonReader(input, profile).read(); }

}  // namespace dragnet::report

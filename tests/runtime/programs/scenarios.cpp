// One small program for each thing that can only be seen from outside the process.
//
//   scenario NAME [ARGUMENT...] +RTS ...
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <dragnet/dragnet.hpp>
#include <fstream>
#include <map>
#include <thread>

using namespace dragnet;

namespace {

List<long> numbers(long count) {
  SCC();
  List<long> xs;
  for (; count != 0; --count) xs = NEW(Cons<long>{count, std::move(xs)});
  return xs;
}

long add(Lazy<long> a, long b) { return a.take() + b; }

long sum_of_chain(long length) {
  Lazy<long> total = NEW(0L);
  for (; length != 0; --length) total = LAZY(add, std::move(total), 1L);
  return total.take();
}

void churn_for(std::chrono::milliseconds time) {
  SCC();
  const auto end = std::chrono::steady_clock::now() + time;
  while (std::chrono::steady_clock::now() < end) list::length(list::range(1L, 1000));
}

void say(const char* text) {
  std::puts(text);
  std::fflush(stdout);
}

// Each census is announced after it has been taken.
void forever_with_lag() {
  const List<long> late = numbers(1000);
  for (int census = 1;; ++census) {
    churn_for(std::chrono::milliseconds(1));
    if (census == 5) list::length(late);
    census == 6 ? biography_so_far() : take_census();
    say("census");
  }
}

class FileCopy final : public LogWriter {
 public:
  std::error_code write(std::string_view bytes) noexcept override {
    file_ << bytes;
    return {};
  }

 private:
  std::ofstream file_{"own.eventlog"};
};

void restart_log() {
  const List<long> kept = numbers(100);
  take_census();
  trace_marker("first");
  start_eventlog("second.eventlog");
  trace_marker("second");
  list::length(kept);
  take_census();
  stop_eventlog();
  trace_marker("lost");
  take_census();
  start_eventlog(std::make_unique<FileCopy>());
  trace_marker("third");
  take_census();
}

void change_classes() {
  std::printf("%d%d%d%d\n", trace_class('u'), trace_class('f'), trace_class('I'), trace_class('?'));
  trace_message("heard");
  set_trace_class('u', false);
  trace_message("unheard");
  set_trace_class('u', true);
  trace_marker("bad \xFF byte");
  trace_message(std::string(100'000, 'x'));
}

void register_packed_batch() {
  static constexpr std::uint64_t kAddress = 0x40a088;
  static IpeBatch batch{
      {&kAddress, 1}, {}, [](const IpeBatch&) {
        say("unpacked");
        std::string text;
        append_ipe_text(text, {"main_info", 21, "IO ()", "main", "Main", "Test.hs:5:1-30"});
        return text;
      }};
  register_ipe(batch);
  take_census();
}

void load_plugin(const std::string& path) {
  void* const plugin = dlopen(path.c_str(), RTLD_NOW);
  if (plugin == nullptr) throw std::runtime_error(dlerror());
  Lazy<long> value;
  reinterpret_cast<void (*)(Lazy<long>*)>(dlsym(plugin, "delay_answer"))(&value);
  dlclose(plugin);
  take_census();
  const std::string label = where_from(value)->label;
  std::printf("%s %ld\n", label.c_str(), *value);
}

void fork_and_go_on() {
  const List<long> kept = numbers(100);
  if (fork() == 0) {
    churn_for(std::chrono::milliseconds(20));
    take_census();
    std::exit(0);
  }
  int status = 1;
  wait(&status);
  take_census();
  std::printf("child %d\n", status);
}

// Nothing tells the runtime that the main thread waits.
void join_without_saying() {
  std::thread([] { attached([] { churn_for(std::chrono::milliseconds(100)); }); }).join();
  say("joined");
}

template <std::size_t Words>
void phase() {
  using Block = std::array<long, Words>;
  List<Block> blocks;
  for (std::size_t bytes = 0; bytes < 32 << 20; bytes += sizeof(Block) + 24) {
    blocks = NEW(Cons<Block>{{}, std::move(blocks)});
  }
}

long thrower() {
  SCC();
  return std::stol("not a number");
}

void catch_under_own_stack() {
  SCC();
  try {
    LAZY(add, LAZY(thrower), 1L).take();
  } catch (const std::invalid_argument&) {
    const Ref<long> made_by_handler = NEW(1L);
    take_census();
  }
}

const std::map<std::string, void (*)(const Arguments&)> kScenarios = {
    {"arguments",
     [](const Arguments& all) {
       for (const std::string& each : all) say(each.c_str());
     }},
    {"keep",
     [](const Arguments& all) { std::printf("%ld\n", list::length(numbers(std::stol(all[1])))); }},
    {"chain", [](const Arguments& all) { std::printf("%ld\n", sum_of_chain(std::stol(all[1]))); }},
    {"loop", [](const Arguments&) { FIX(add, 1L).take(); }},
    {"deadlock",
     [](const Arguments&) {
       const auto [promise, future] = FUTURE(long);
       force(future);
     }},
    {"cycles",
     [](const Arguments&) {
       for (int i = 0; i < 200'000; ++i)
         force(FIX([](List<long> self) { return NEW(Cons<long>{1, std::move(self)}); }));
     }},
    {"exit",
     [](const Arguments&) {
       const List<long> kept = numbers(10);
       std::exit(7);
     }},
    {"sleep",
     [](const Arguments& all) {
       const List<long> kept = numbers(10);
       const auto blocking = all.size() > 1 ? std::make_unique<Blocking>() : nullptr;
       say("asleep");
       std::this_thread::sleep_for(std::chrono::milliseconds(all.size() > 1 ? 100 : 60'000));
     }},
    {"samples",
     [](const Arguments&) {
       churn_for(std::chrono::milliseconds(20));
       trace_marker("start");
       start_heap_samples();
       churn_for(std::chrono::milliseconds(100));
       stop_heap_samples();
       trace_marker("stop");
       churn_for(std::chrono::milliseconds(20));
     }},
    {"eras",
     [](const Arguments&) {
       const List<long> first = numbers(1);
       take_census();
       const List<long> second = numbers(2);
       take_census();
     }},
    {"phases", [](const Arguments&) { phase<4>(), phase<10>(), phase<20>(), phase<40>(); }},
    {"busy", [](const Arguments&) { churn_for(std::chrono::milliseconds(150)); }},
    {"forever", [](const Arguments&) { forever_with_lag(); }},
    {"restart", [](const Arguments&) { restart_log(); }},
    {"classes", [](const Arguments&) { change_classes(); }},
    {"batch", [](const Arguments&) { register_packed_batch(); }},
    {"plugin", [](const Arguments& all) { load_plugin(all[1]); }},
    {"fork", [](const Arguments&) { fork_and_go_on(); }},
    {"join", [](const Arguments&) { join_without_saying(); }},
    {"catch", [](const Arguments&) { catch_under_own_stack(); }},
    {"unattached", [](const Arguments&) { std::thread([] { NEW(1L); }).join(); }},
};

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == std::string("no-opt-in")) return run([] { return 0; });
  return run(argc, argv, [](const Arguments& arguments) {
    kScenarios.at(arguments.at(0))(arguments);
    return 0;
  });
}

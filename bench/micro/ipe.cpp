// The IPE map with a million records. Nothing can be unregistered, so each step is timed once.
#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "dragnet/ipe.hpp"

using namespace dragnet;

namespace {

constexpr std::size_t kModules = 1000;
constexpr std::size_t kRecordsInModule = 1000;

constexpr std::uint64_t address_of(std::size_t record) { return 0x1'0000'0000 + 24 * record; }

struct Module {
  std::vector<std::uint64_t> addresses;
  std::string text;
  IpeBatch batch;
};

// Never freed, since a batch must last for good.
std::vector<Module>& make_modules() {
  auto& modules = *new std::vector<Module>(kModules);
  for (std::size_t record = 0; record < kModules * kRecordsInModule; ++record) {
    Module& module = modules[record / kRecordsInModule];
    const std::string name = "Module" + std::to_string(record / kRecordsInModule);
    const std::string line = std::to_string(record % kRecordsInModule);
    module.addresses.push_back(address_of(record));
    append_ipe_text(module.text, {"sat_" + line + "_info", 15, "Int", "go", name,
                                  std::string(name).append(".hs:").append(line)});
  }
  for (Module& module : modules) module.batch = {module.addresses, module.text};
  return modules;
}

void register_modules(std::vector<Module>& modules) {
  for (Module& module : modules) register_ipe(module.batch);
}

void look_up(std::size_t record) {
  benchmark::DoNotOptimize(lookup_ipe(address_of(record)).value());
}

void ipe_index_a_million(benchmark::State& state) {
  register_modules(make_modules());
  for (auto _ : state) look_up(0);
}
BENCHMARK(ipe_index_a_million)->Iterations(1)->Repetitions(1)->Unit(benchmark::kMillisecond);

void ipe_look_up_in_a_million(benchmark::State& state) {
  if (!lookup_ipe(address_of(0))) register_modules(make_modules());
  look_up(0);
  std::minstd_rand random;
  for (auto _ : state) look_up(random() % (kModules * kRecordsInModule));
}
BENCHMARK(ipe_look_up_in_a_million);

void ipe_register_a_million(benchmark::State& state) {
  std::vector<Module>& modules = make_modules();
  for (auto _ : state) register_modules(modules);
}
BENCHMARK(ipe_register_a_million)->Iterations(1)->Repetitions(1)->Unit(benchmark::kMicrosecond);

}  // namespace

#include "workbook/contest.hpp"

#include <benchmark/benchmark.h>
#include <cublas_v2.h>
#include <unistd.h>

#include <array>
#include <iomanip>
#include <iostream>

#include "stopwatch.hpp"

namespace wb {
namespace {

constexpr int kRounds = 15;
constexpr int kCpuRounds = 3;

bool with_yours = false;
bool shrunk = false;

struct Entry {
  const Contestant* contestant;
  std::vector<double> milliseconds{};
  Mismatch error{};
};

/// Hands each round's time to its entry. The family index is the order of registration.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(const std::vector<Entry*>& turns) : turns_(turns) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      turns_[run.family_index]->milliseconds.push_back(run.GetAdjustedRealTime());
  }

 private:
  const std::vector<Entry*>& turns_;
};

int attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

/// In bytes per second. The memory moves data on both edges of its clock.
double peak_bandwidth() {
  return 2e3 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) /
         8;
}

void check_result(const Contest& contest, Entry& entry) {
  if (!entry.error)
    entry.error = entry.contestant->verify ? entry.contestant->verify() : contest.verify();
}

void take_turn(benchmark::State& state, const Contest& contest, Entry& entry, bool last,
               const Stopwatch& stopwatch) {
  for (auto iteration : state) {
    benchmark::DoNotOptimize(iteration);
    contest.reset();
    state.SetIterationTime(stopwatch.seconds(entry.contestant->run));
  }
  if (last) check_result(contest, entry);
}

void run_rounds(const Contest& contest, std::vector<Entry>& entries) {
  const Stopwatch stopwatch;
  for (Entry& entry : entries) {  // This run also warms up.
    contest.reset();
    stopwatch.seconds(entry.contestant->run);
    check_result(contest, entry);
  }
  std::vector<Entry*> turns;
  for (int round = 1; round <= kRounds; ++round) {
    for (Entry& entry : entries) {
      const int rounds = entry.contestant->role == Role::cpu ? kCpuRounds : kRounds;
      if (entry.error || round > rounds) continue;
      turns.push_back(&entry);
      const auto turn = [&, last = round == rounds](benchmark::State& state) {
        take_turn(state, contest, entry, last, stopwatch);
      };
      benchmark::RegisterBenchmark(text(entry.contestant->name, "/", round).c_str(), turn)
          ->UseManualTime()
          ->Iterations(1)
          ->Unit(benchmark::kMillisecond);
    }
  }
  Collector collector(turns);
  if (!turns.empty()) benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();
}

const char* role_name(Role role) {
  constexpr std::array kNames{"naive", "yours", "solution", "library", "ceiling", "cpu"};
  return kNames.at(static_cast<size_t>(role));
}

std::string entry_json(const Contest& contest, Entry& entry) {
  std::vector<double>& times = entry.milliseconds;
  std::ranges::sort(times);
  const auto quartile = [&](size_t which) { return times[(times.size() - 1) * which / 4]; };
  const double peak = peak_bandwidth();
  if (!entry.error && peak > 0 && static_cast<double>(contest.bytes) / quartile(2) * 1e3 > peak) {
    entry.error = "The time implies more than the memory's peak bandwidth, so it cannot be right.";
  }
  const std::string who = text(R"({"name": )", std::quoted(entry.contestant->name),
                               R"(, "role": ")", role_name(entry.contestant->role), R"(", )");
  if (entry.error) return text(who, R"("error": )", std::quoted(*entry.error), "}");
  return text(who, R"("median_ms": )", quartile(2), R"(, "quartiles_ms": [)", quartile(1), ", ",
              quartile(3), "]}");
}

void print_machine() {
  cudaDeviceProp device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  std::cout << R"({"gpu": )" << std::quoted(device.name) << R"(, "libraries": {"cuda": ")"
            << CUDART_VERSION / 1000 << '.' << CUDART_VERSION % 1000 / 10 << R"(", "cublas": ")"
            << CUBLAS_VER_MAJOR << '.' << CUBLAS_VER_MINOR << '.' << CUBLAS_VER_PATCH << "\"}}\n";
}

bool fits(size_t bytes) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  // The host holds the inputs, the reference in double precision, and a copy of the result.
  const size_t host_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const bool fitting = bytes <= std::min(free_bytes / 4 * 3, host_bytes / 6);
  shrunk = shrunk || !fitting;
  return fitting;
}

}  // namespace

void time_contest(const Contest& contest) {
  std::vector<Entry> entries;
  for (const Contestant& contestant : contest.contestants) {
    if (with_yours || contestant.role != Role::yours) entries.push_back({&contestant});
  }
  run_rounds(contest, entries);

  std::string list;
  for (Entry& entry : entries) list += (list.empty() ? "" : ", ") + entry_json(contest, entry);
  std::cout << R"({"contest": )" << std::quoted(contest.name) << R"(, "bytes": )" << contest.bytes
            << R"(, "shrunk": )" << std::boolalpha << shrunk << R"(, "target": )"
            << std::quoted(contest.target) << R"(, "reference": )" << std::quoted(contest.reference)
            << R"(, "contestants": [)" << list << "]}" << std::endl;
}

size_t fit(size_t count, size_t bytes_per_item) {
  while (count > 1 && !fits(count * bytes_per_item)) count /= 2;
  return count;
}

int fit_side(int side, size_t bytes_per_item) {
  while (side > 1 && !fits(bytes_per_item * side * side)) side /= 2;
  return side;
}

}  // namespace wb

// Prints one line of JSON for the machine, and one for each contest.
int main(int argc, char** argv) {
  wb::with_yours = argc > 1 && std::string_view(argv[1]) == "--yours";
  int own_arguments = 1;
  benchmark::Initialize(&own_arguments, argv);
  try {
    wb::print_machine();
    wb::run_benchmark();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

#include <charconv>
#include <cstdlib>

#include "request.hpp"

namespace volresample {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
  const char* local_rank;
};

// MPI comes first, because it may run inside a Slurm job.
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// -1 unless it is a whole number.
int number_in(std::string_view word) {
  int number = -1;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc{} && end == word.data() + word.size() ? number : -1;
}

Shard parse_shard(const std::string& word, const std::string& source) {
  const size_t slash = word.find('/');
  const Shard shard{number_in(word.substr(0, slash)),
                    slash == std::string::npos ? -1 : number_in(word.substr(slash + 1))};
  if (shard.index >= 0 && shard.index < shard.count) return shard;
  throw Error(source + " gives the shard " + word + ". It must be I/N, with I from 0 to N - 1.");
}

/// A batch script, or the shell of an allocation, sees the number of tasks but is only one process.
bool is_slurm_without_tasks() {
  return !variable("SLURM_JOB_ID").empty() && number_in(variable("SLURM_STEP_ID")) < 0;
}

}  // namespace

Shard choose_shard(const std::string& given) {
  if (!given.empty()) return parse_shard(given, "--shard");
  for (const Launcher& launcher : kLaunchers) {
    if (variable(launcher.rank).empty() || variable(launcher.size).empty()) continue;
    if (std::string_view(launcher.rank).starts_with("SLURM") && is_slurm_without_tasks()) break;
    return parse_shard(variable(launcher.rank) + "/" + variable(launcher.size), launcher.rank);
  }
  return {};
}

int local_rank() {
  for (const Launcher& launcher : kLaunchers) {
    if (const int rank = number_in(variable(launcher.local_rank)); rank >= 0) return rank;
  }
  return 0;
}

}  // namespace volresample

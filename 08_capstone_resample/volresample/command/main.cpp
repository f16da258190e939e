// Several files are under way at once, each with its share of the threads and the memory. So one is
// being read or written while another is copied or computed.
#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

#include "display.hpp"
#include "jobs.hpp"
#include "support.hpp"

namespace volresample {
namespace {

constexpr uint64_t kMostFilesAtOnce = 8;
constexpr uint64_t kLeastMemoryPerFile = 512 << 20;

enum Outcome { written, skipped, failed };

Outcome run_job(const Job& job, size_t number, const Request& request, Display& display) try {
  if (!job.refusal.empty()) throw Error(job.refusal);
  const std::string name = job.input.string();
  const bool done = request.skip_done && is_up_to_date(job.input, job.output, request.options);
  if (done) {
    display.print(std::cout, name + ": skipped, because " + job.output.string() + " is up to date");
  } else {
    const Result result = resample_file(job.input, job.output, request.options,
                                        [&](double share) { display.advance(number, share); });
    for (const std::string& warning : result.warnings)
      display.print(std::cerr, text(name, ": warning: ", warning));
    display.print(std::cout,
                  text(name, " (", sides(result.from.voxels), ") -> ", job.output.string(), " (",
                       sides(result.to.voxels), ") on the ", result.on_gpu ? "GPU" : "CPU",
                       result.tiles > 1 ? text(", in ", result.tiles, " pieces") : ""));
  }
  if (request.preview && !(done && std::filesystem::exists(preview_path(job.output)))) {
    write_preview(job.input, job.output, preview_path(job.output), request.options);
  }
  return done ? skipped : written;
} catch (const std::bad_alloc&) {
  display.print(std::cerr, job.input.string() + ": error: Out of memory. Try a smaller --memory.");
  return failed;
} catch (const std::exception& error) {
  display.print(std::cerr, text(job.input.string(), ": error: ", error.what()));
  return failed;
}

int run_batch(Request request) {
  check(request.options);
  const std::vector<Job> all = list_jobs(request);
  std::vector<Job> jobs;
  for (size_t i = request.shard.index; i < all.size(); i += request.shard.count)
    jobs.push_back(all[i]);
  if (request.shard.count > 1) {
    std::cout << text("Shard ", request.shard.index, "/", request.shard.count, " has ", jobs.size(),
                      " of ", all.size(), " file(s).\n");
  }

  Options& options = request.options;
  const uint64_t threads = thread_count(options);
  const uint64_t at_once =
      std::max<uint64_t>(1, std::min({jobs.size(), threads, kMostFilesAtOnce,
                                      options.memory_bytes / kLeastMemoryPerFile}));
  options.threads = static_cast<int>(threads / at_once);
  options.memory_bytes /= at_once;

  std::array<std::atomic<int>, 3> counts{};
  {
    Display display(jobs.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < jobs.size(); i = next++) {
        ++counts[run_job(jobs[i], i, request, display)];
        display.advance(i, 1);
      }
    };
    std::vector<std::jthread> others(at_once - 1);
    for (std::jthread& other : others) other = std::jthread(work);
    work();
  }
  if (jobs.size() > 1) {
    std::cout << text(counts[written], " written, ", counts[skipped], " skipped, ", counts[failed],
                      " failed\n");
  }
  return counts[failed] > 0 ? 1 : 0;
}

}  // namespace
}  // namespace volresample

int main(int argc, char** argv) try {
  std::signal(SIGXFSZ, SIG_IGN);  // Then a limit on files' sizes is an error like a full disk.
  const auto request = volresample::parse_arguments(argc, argv);
  if (!request) return 0;
  if (!request->phantom) return volresample::run_batch(*request);
  if (std::filesystem::exists(request->output))
    throw volresample::Error(request->output.string() + " exists already.");
  volresample::write_phantom(request->output);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "volresample: " << error.what() << '\n';
  return 2;
}

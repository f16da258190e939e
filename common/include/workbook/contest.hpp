/// @file
/// Times several versions of the same work against each other on a GPU.
#pragma once

// A benchmark includes its solution inside a namespace, so whatever solutions include is here.
#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>

#include "workbook/buffers.hpp"
#include "workbook/compare.hpp"
#include "workbook/random.hpp"
#include "workbook/text.hpp"

namespace wb {

enum class Role {
  naive,
  yours,  ///< Left out unless the program is run with --yours.
  solution,
  library,
  ceiling,    ///< Other work that moves the same bytes.
  cpu,        ///< Runs on the host.
  candidate,  ///< One of the settings that a sweep tries.
};

struct Contestant {
  Role role;
  std::string name;
  std::function<void()> run;           ///< Empty for a library that is not installed.
  std::function<Mismatch()> verify{};  ///< Replaces the contest's own, for other work.
  std::optional<size_t> workspace_bytes{};
};

/// What `bench` draws besides the bars.
enum class Figure { none, timeline, roofline, ladder, sizes };

struct Contest {
  std::string name;
  size_t bytes;                      ///< The least that one run must read and write.
  std::function<void()> reset;       ///< Poisons outputs, or restores what a run updates.
  std::function<Mismatch()> verify;  ///< Checks the result of one run after a reset.
  std::vector<Contestant> contestants;
  std::string target{};  ///< The id under which the reference's time over the solution's is kept.
  std::string reference{};  ///< That contestant's name.
  bool averaged =
      false;         ///< Contests that share a target give their geometric mean, not the worst.
  size_t flops = 0;  ///< The least arithmetic that one run must do.
  bool tensor_cores = false;
  bool device_time_only = false;  ///< Leaves out the time that the host takes to enqueue the work.
  Figure figure = Figure::none;
  std::function<double()> relative_error{};  ///< Of the result that was just verified.
};

/// Runs the contest and reports it. docs/benchmarks.md gives the method.
void time_contest(const Contest& contest);

/// Whether the student's code takes part.
bool timing_yours();

/// `count`, halved until that many items fit in the device's and the host's memory.
size_t fit(size_t count, size_t bytes_per_item);
/// The same for the side of a square.
int fit_side(int side, size_t bytes_per_item);

/// Each benchmark's file defines this.
void run_benchmark();

}  // namespace wb

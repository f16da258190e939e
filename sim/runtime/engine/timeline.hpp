/// @file
/// The order between operations in streams, and between them and the host.
///
/// Each operation runs to its end when it is submitted. Vector clocks record which earlier ones
/// CUDA would really have waited for.
#pragma once

#include <string>
#include <vector>

#include "cusim/report.hpp"
#include "cusim/vector_types.h"
#include "runtime/engine/stamp.hpp"

namespace cusim {

/// A sequence of operations that run in order: a stream, or one branch of a graph.
using Queue = size_t;

/// A set of operations known to have finished.
class Clock {
 public:
  /// The operations of `queue` with an id below this are in the set.
  size_t operator[](Queue queue) const { return queue < ends_.size() ? ends_[queue] : 0; }
  size_t queues() const { return ends_.size(); }
  void raise(Queue queue, size_t end);
  void merge(const Clock& other);

 private:
  std::vector<size_t> ends_;
};

struct WorkLabel {
  const char* kind = "";  ///< As in Operation::kind.
  std::string name;
  uintptr_t pc = 0;
  size_t bytes = 0;
  dim3 grid{};  ///< For a kernel.
  dim3 block{};
  std::string direction{};  ///< For a copy.
  bool pageable = false;
};

struct Work {
  size_t id = 0;
  Queue queue = 0;
  Tick first_tick = 0;
  Clock after;
  WorkLabel label;
  std::string stream;
  size_t chain = 0;  ///< The operations in the longest chain that ends with it.
};

/// What one actor knows to be over.
struct Horizon {
  const Clock* clock = nullptr;
  Tick settled = 0;  ///< Everything before this tick is. Later things may be.

  /// Whether the operation that was running at `tick` is over.
  bool covers(Tick tick) const;
};

Queue open_queue(std::string name);
void close_queue(Queue queue);

/// Starts an operation that waits for `clock`, and adds it to `clock`.
void begin_work(Queue queue, Clock& clock, WorkLabel label);
const Work& current_work();
const Work& work_at(Tick tick);
size_t work_count();
/// What the current operation waited for.
inline Horizon work_horizon;

/// What the host has waited for.
const Clock& host_clock();
Horizon host_horizon();
void advance_host(const Clock& clock);
/// The last operation of each queue that is in `clock`, and that the host has not waited for.
std::vector<size_t> unfinished_in(const Clock& clock);
/// The operations in the longest chain within `clock`.
size_t longest_chain(const Clock& clock);
/// All operations submitted so far.
Clock everything();

/// Advances time and attributes it to one block of the current kernel.
void begin_turn(uint64_t block);
uint64_t block_at(Tick tick);

/// Where the operations from `first` on were submitted.
std::vector<uintptr_t> operation_pcs(size_t first);
/// The operations from `first` on, for a report.
std::vector<Operation> list_operations(size_t first);

}  // namespace cusim

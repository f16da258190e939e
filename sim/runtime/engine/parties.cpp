#include "runtime/engine/parties.hpp"

#include <cstdlib>

#include "runtime/engine/timeline.hpp"
#include "runtime/report/journal.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

Party kernel_party(const WorkLabel& kernel, uintptr_t pc, unsigned thread, uint64_t block) {
  const uint3 t = coordinates(thread, kernel.block);
  const uint3 b = coordinates(block, kernel.grid);
  return {source_line(pc), kernel.name, true, {t.x, t.y, t.z}, {b.x, b.y, b.z}};
}

std::string spell(Index3 index) {
  const auto [x, y, z] = index;
  if (z != 0) return concat("(", x, ", ", y, ", ", z, ")");
  return y != 0 ? concat("(", x, ", ", y, ")") : concat(x);
}

}  // namespace

Party party_of(const Thread& thread, uintptr_t pc) {
  return kernel_party(current_work().label, pc, thread.rank, thread.block->id);
}

Party party_of(Stamp stamp) {
  const WorkLabel& label = work_at(stamp.tick()).label;
  const uintptr_t pc = stamp.site().pc;
  if (std::string_view(label.kind) != "kernel") return {source_line(pc), label.name};
  return kernel_party(label, pc, stamp.thread(), block_at(stamp.tick()));
}

Party host_party(uintptr_t pc, const char* actor) { return {source_line(pc), actor}; }

std::string name(const Party& party) {
  if (!party.in_kernel) return party.actor;
  return concat("thread ", spell(party.thread), " of block ", spell(party.block));
}

void refuse_on_host(const char* function) {
  report("crash", concat("Host code calls ", function, ", which only a kernel can."),
         {host_party(innermost_program_pc())});
  std::exit(EXIT_FAILURE);
}

}  // namespace cusim

#include "kernels.hpp"
#include "volumes.hpp"

namespace {

struct HostVolumes {
  Shape shape;
  std::vector<float> values = wb::random_floats(shape.count * shape.from.voxels());
  wb::Pinned<float> in{values};
  wb::Pinned<float> out{shape.count * shape.to.voxels()};
  Batch<float> batch{shape.count, in.data(), shape.from, out.data(), shape.to};
  Scaling map = stretched(shape.from, shape.to);

  size_t budget_for(int slices) const { return 3 * slab_bytes(batch, map, slices); }
  std::string situation(size_t budget) const {
    return wb::text(describe(shape), ", budget = ", budget);
  }
};

TEST_F(Correctness, AnyShapesAndBudgets) {
  for (const Shape& shape : kShapes) {
    for (const int slices : {1, 3, 1000}) {
      const HostVolumes host{shape};
      const size_t budget = host.budget_for(slices);
      wb::run(host.situation(budget),
              [&] { resample_streamed(host.batch, host.map, budget, resample_exactly); });
      wb::expect(wb::compare("out", host.out.values(),
                             expected_values(shape, host.values, as_affine(host.map)), shape.to.x));
      if (host.in.values() != host.values) {
        wb::reject({"input-changed", "The input `in` was overwritten."});
      }
    }
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
/// Most kernels may run beside some copy in that direction.
void require_hidden(const wb::Ordering& order, std::string_view direction) {
  const std::vector<cusim::Operation> kernels = order.operations("kernel");
  const std::vector<cusim::Operation> copies = order.operations(direction);
  if (copies.size() < 2) {
    wb::reject({"serialized", wb::text("Copy slab by slab, ", direction, ".")});
  }
  const auto has_company = [&](const cusim::Operation& kernel) {
    return std::ranges::any_of(copies, [&](const cusim::Operation& copy) {
      return !order.precedes(copy.id, kernel.id) && !order.precedes(kernel.id, copy.id);
    });
  };
  if (2 * std::ranges::count_if(kernels, has_company) >= std::ssize(kernels)) return;
  const cusim::Operation& alone = *std::ranges::find_if_not(kernels, has_company);
  const auto next = std::ranges::upper_bound(copies, alone.id, {}, &cusim::Operation::id);
  order.require_overlap(alone, next == copies.end() ? copies.back() : *next,
                        wb::text("Most kernels overlap no copy from ", direction, "."));
}

TEST_F(Efficiency, WithinTheBudgetAndOverlapped) {
  const HostVolumes host{{2, {16, 12, 40}, {20, 16, 60}}};
  const size_t budget = host.budget_for(8);
  const wb::Ordering order(host.situation(budget), [&] {
    resample_streamed(host.batch, host.map, budget, resample_exactly);
  });
  order.require_peak_bytes(budget, "Take a slab of slices at a time.");
  order.require_finished();
  require_hidden(order, "host to device");
  require_hidden(order, "device to host");
}
#endif

}  // namespace

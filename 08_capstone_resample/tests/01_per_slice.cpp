#include "volumes.hpp"

namespace {

TEST_F(Correctness, AnyShapes) { check_shapes(resample_by_slices); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, ALaunchForEachSlice) {
  const Shape shape{2, {32, 24, 3}, {64, 32, 5}};
  const wb::Ordering order = observe(resample_by_slices, shape);
  require_launch_for_each_slice(order, shape);
  order.require_parallel(1024);
  order.require_coalesced("store");
}
#endif

}  // namespace

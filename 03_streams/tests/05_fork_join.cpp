#include "host_arrays.hpp"
#include "relaxing.hpp"

namespace {

/// A kernel makes the branches' input, and two more go on from their results.
struct Diamond {
  explicit Diamond(size_t n) : in(wb::random_floats(n)), middle(n), left(n), right(n) {}

  void enqueue() const {
    const size_t n = in.size();
    relaxing(in.data(), middle.data(), n)(stream.get());
    fork_join(relaxing(middle.data(), left.data(), n, 2),
              relaxing(middle.data(), right.data(), n, 3), stream.get());
    relaxing(left.data(), left.data(), n)(stream.get());
    relaxing(right.data(), right.data(), n)(stream.get());
  }

  wb::Stream stream;
  wb::Input<float> in;
  wb::Output<float> middle, left, right;
};

TEST_F(Correctness, BranchesLieBetweenEarlierAndLaterWork) {
  for (const size_t n : {5000, 1}) {
    const Diamond diamond(n);
    wb::run(wb::text("branches of ", n, " elements"), [&] { diamond.enqueue(); });
    wb::expect(
        wb::compare("left", diamond.left.download(), expected_relaxed(diamond.in.host(), 4)));
    wb::expect(
        wb::compare("right", diamond.right.download(), expected_relaxed(diamond.in.host(), 5)));
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, BranchesOverlapAndTheHostGoesOn) {
  const Diamond diamond(1000);
  const wb::Ordering order("branches of 1000 elements", [&] { diamond.enqueue(); });
  order.require_no_wait();
  const auto kernels = order.exactly(5, "kernel");
  order.require_overlap(kernels[1], kernels[2], "The two branches cannot overlap.");
}
#endif

}  // namespace

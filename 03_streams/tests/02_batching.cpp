#include "host_arrays.hpp"

namespace {

struct Pieces {
  explicit Pieces(int count) {
    for (const int size : wb::random_ints(count, 0, 40)) {
      pieces.push_back(wb::random_floats(size));
      joined.insert(joined.end(), pieces.back().begin(), pieces.back().end());
    }
  }

  std::vector<std::vector<float>> pieces;
  std::vector<float> joined;
};

TEST_F(Correctness, PiecesOfAnySize) {
  wb::allow_no_kernel();
  for (const int count : {300, 1, 0, 7}) {
    const Pieces data(count);
    const wb::Pinned<float> staging(data.joined.size());
    const wb::Output<float> device(data.joined.size());
    wb::run(wb::text(count, " pieces"),
            [&] { upload_pieces(data.pieces, staging.data(), device.data()); });
    wb::expect(wb::compare("device", device.download(), data.joined));
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
wb::Ordering upload_many() {
  wb::allow_no_kernel();
  const Pieces data(200);
  const wb::Pinned<float> staging(data.joined.size());
  const wb::Output<float> device(data.joined.size());
  return {"200 pieces", [&] { upload_pieces(data.pieces, staging.data(), device.data()); }};
}

TEST_F(Correctness, TheStagingBufferIsFreeOnReturn) { upload_many().require_finished(); }

TEST_F(Efficiency, FewPinnedCopies) {
  const wb::Ordering order = upload_many();
  order.require_calls("cudaMemcpy", 4, "Each call costs microseconds, however little it copies.");
  order.require_pinned();
}
#endif

}  // namespace

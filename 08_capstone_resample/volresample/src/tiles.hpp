/// @file
/// Takes tiles from the reader through an engine into a slab of the output.
#pragma once

#include "nifti/reader.hpp"
#include "plan.hpp"

namespace volresample {

class TileWorker {
 public:
  TileWorker(const Plan& plan, const Reader& reader, Engine& engine, int threads)
      : plan_(plan), reader_(reader), engine_(engine), threads_(threads) {}

  /// `stored` holds the whole slices of `slab`, in the output's type.
  void resample(const Box& tile, const Box& slab, std::byte* stored);

 private:
  void refuse_holes(const Box& window) const;
  void copy_into_slab(const Box& tile, const Box& slab, std::byte* stored) const;

  const Plan& plan_;
  const Reader& reader_;
  Engine& engine_;
  int threads_;
  Bytes in_;
  Bytes out_;
};

}  // namespace volresample

// The output is made in slabs of whole slices, and one slab is written while the next is computed.
// The budget goes half to a tile, a quarter to an unpacked frame, and an eighth to each slab.
#include <algorithm>
#include <future>

#include "files/names.hpp"
#include "files/output_stream.hpp"
#include "options.hpp"
#include "tiles.hpp"

namespace volresample {
namespace {

constexpr uint64_t kUsualSlabBytes = 32 << 20;

std::vector<Path> sources_of(const Path& input, const Options& options) {
  std::vector<Path> sources = files_of(input);
  if (const auto* like = std::get_if<Like>(&options.target)) {
    for (const Path& path : files_of(like->reference)) sources.push_back(path);
  }
  return sources;
}

void check_output_name(const Path& input, const Path& output, const Options& options) {
  for (const Path& source : sources_of(input, options)) {
    if (std::error_code error; std::filesystem::equivalent(source, output, error)) {
      throw Error("The output would overwrite the input " + source.string() + ".");
    }
  }
  require_nifti_name(output);
}

uint64_t slice_bytes(const Header& header) { return header.frame_bytes() / header.grid.size[2]; }

int slices_per_slab(const Plan& plan, uint64_t budget) {
  const uint64_t slice = slice_bytes(plan.output);
  if (slice > budget / 8) {
    throw Error("The memory budget is too small: with these output slices, a file needs " +
                amount(8.0 * static_cast<double>(slice)) + ".");
  }
  // Filters repeat their margins for each slab, so they take thicker ones.
  const uint64_t wanted = plan.filters == Filters{} ? kUsualSlabBytes : 8 * kUsualSlabBytes;
  return static_cast<int>(
      std::clamp<uint64_t>(std::min(wanted, budget / 8) / slice, 1, plan.output.grid.size[2]));
}

Size size_from(Index3 size) { return {{size[0], size[1], size[2]}}; }

}  // namespace

Result resample_file(const Path& input, const Path& output, const Options& options,
                     const std::function<void(double)>& progress) {
  check_all_but_gpu(options);
  check_output_name(input, output, options);
  Result result{};
  Reader reader(input, result.warnings);
  const Plan plan = make_plan(input, reader.header(), options, result.warnings);
  const std::vector<std::byte> header = format_header(plan.output, result.warnings);
  const uint64_t budget = options.memory_bytes;
  const int thickness = slices_per_slab(plan, budget);
  const Index3 size = plan.output.grid.size;

  const std::unique_ptr<Engine> engine = make_engine(options);
  const uint64_t tile_bytes = std::min(budget / 2, engine->room());
  TileWorker worker(plan, reader, *engine, thread_count(options));
  OutputStream stream(output, thread_count(options));
  stream.write(header);
  Bytes filling;
  Bytes draining;
  std::future<void> writing;  // Last, so that it is waited for before what it uses goes.
  for (int64_t frame = 0; frame < plan.output.frames(); ++frame) {
    reader.next_frame(budget / 4, folder_of(output));
    for (int front = 0; front < size[2]; front += thickness) {
      const Box slab{{0, 0, front}, {size[0], size[1], std::min(thickness, size[2] - front)}};
      const size_t bytes = slab.size[2] * slice_bytes(plan.output);
      filling.reserve(bytes);
      for_each_tile(plan, slab, tile_bytes, [&](const Box& tile) {
        worker.resample(tile, slab, filling.data());
        ++result.tiles;
      });
      if (writing.valid()) writing.get();
      std::swap(filling, draining);
      writing = std::async(std::launch::async, [&, bytes] {
        stream.write({draining.data(), bytes});
      });
      const int64_t slices_done = frame * size[2] + front + slab.size[2];
      if (progress)
        progress(static_cast<double>(slices_done) /
                 static_cast<double>(plan.output.frames() * size[2]));
    }
  }
  reader.finish();
  writing.get();
  stream.commit();

  result.from = size_from(plan.input_size);
  result.to = size_from(size);
  result.on_gpu = engine->is_gpu();
  return result;
}

bool is_up_to_date(const Path& input, const Path& output, const Options& options) try {
  for (const Path& source : files_of(input)) {
    if (std::filesystem::last_write_time(source) > std::filesystem::last_write_time(output))
      return false;
  }
  Warnings unused;
  const Plan plan = make_plan(input, read_header(input, unused), options, unused);
  const std::vector<std::byte> wanted = format_header(plan.output, unused);
  const Reader whole(output, unused);  // It throws if something else has cut the file short.
  std::vector<std::byte> found(wanted.size());
  InputStream(output).read(found);
  return found == wanted;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace volresample

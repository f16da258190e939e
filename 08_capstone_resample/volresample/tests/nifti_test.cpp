// Seeded property tests of the reader and the writer.
#include <cstring>

#include "fixture.hpp"
#include "nifti/layout.hpp"
#include "read_anything.hpp"

namespace volresample {
namespace {

using Nifti = Files;

/// The same file in the other byte order.
std::vector<std::byte> swapped(std::vector<std::byte> bytes, const Layout& l, const Image& image) {
  const std::pair<Field, int> fields[] = {{kHeaderSize, 1},  {l.datatype, 1},
                                          {l.bitpix, 1},     {l.dim, 8},
                                          {l.pixdim, 8},     {l.vox_offset, 1},
                                          {l.scaling, 2},    {l.xyzt_units, 1},
                                          {l.form_codes, 2}, {l.quaternion_and_shift, 6},
                                          {l.srows, 12}};
  for (const auto& [field, count] : fields) swap_bytes(&bytes[field.offset], field.type, count);
  swap_bytes(&bytes[l.size + 4], image.header.encoding.type, image.values.size());
  return bytes;
}

TEST_F(Nifti, EveryCombinationOfFormsReadsBack) {
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const bool long_axis = round % 25 == 0;  // It takes NIfTI-2.
    const Layout& layout = long_axis ? kNifti2 : kNifti1;
    const Index3 size{long_axis ? 40000 : pick(1, 9), pick(1, 3), pick(1, 2)};
    const int frames = pick(1, 3);
    Image image =
        pick_image({size[0], size[1], size[2] * frames}, static_cast<Type>(pick(0, 9)), 100);
    image.header.grid.size = size;
    image.header.rank = 4;
    image.header.later_sizes[0] = frames;
    if (pick(0, 1) == 1) {
      image.header.encoding = {image.header.encoding.type, -0.25, 3};
      for (double& value : image.values) value = value * -0.25 + 3;
    }

    std::vector<std::byte> bytes = file_bytes(image);
    const int dropped_form = pick(0, 2);
    if (dropped_form < 2) bytes[layout.form_codes.at(dropped_form)] = std::byte{0};
    if (pick(0, 1) == 1) bytes = swapped(bytes, layout, image);
    const Image back = load(save(pick(0, 1) == 1 ? "a.nii" : "a.nii.gz", bytes), pick(0, 1) << 20);

    ASSERT_EQ(back.values, image.values);
    ASSERT_EQ(back.header.grid.size, size);
    ASSERT_TRUE(back.header.encoding == image.header.encoding);
    ASSERT_TRUE(nearly_equal(back.header.grid.affine, image.header.grid.affine));
  }
}

TEST_F(Nifti, NoTruncatedFileIsAccepted) {
  const std::vector<std::byte> bytes = file_bytes(pick_image({5, 4, 3}, Type::int16, 1000));
  for (const char* name : {"a.nii", "a.nii.gz"}) {
    const Path file = save(name, bytes);
    ASSERT_TRUE(read_anything(file));
    for (size_t size = std::filesystem::file_size(file); size-- > 0;) {
      std::filesystem::resize_file(file, size);
      ASSERT_FALSE(read_anything(file)) << name << " at " << size << " bytes";
    }
  }
}

TEST_F(Nifti, DamagedHeadersAreReadOrRefused) {
  const std::vector<std::byte> whole = file_bytes(pick_image({5, 4, 3}, Type::float32, 1000));
  int accepted = 0;
  constexpr int kRounds = 3000;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<std::byte> bytes = whole;
    for (int hits = pick(1, 12); hits > 0; --hits) {
      bytes[pick(0, 351)] = static_cast<std::byte>(pick(0, 1) == 1 ? pick(0, 255) : pick(-1, 0));
    }
    std::ofstream(path("a.nii")).write(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    accepted += read_anything(path("a.nii")) ? 1 : 0;
  }
  EXPECT_GT(accepted, kRounds / 10);
  EXPECT_LT(accepted, kRounds * 9 / 10);
}

TEST(Values, RoundAndSaturate) {
  const double values[] = {0.5, 1.5, -2.5, 1e30, -1e30, NAN};
  std::array<int8_t, 6> narrow{};
  std::array<uint64_t, 6> wide{};
  encode(values, reinterpret_cast<std::byte*>(narrow.data()), {Type::int8}, 6);
  encode(values, reinterpret_cast<std::byte*>(wide.data()), {Type::uint64}, 6);
  EXPECT_EQ(narrow, (std::array<int8_t, 6>{0, 2, -2, 127, -128, 0}));
  EXPECT_EQ(wide, (std::array<uint64_t, 6>{0, 2, 0, UINT64_MAX, 0, 0}));
}

}  // namespace
}  // namespace volresample

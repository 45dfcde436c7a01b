#include <fmt/format.h>

#include <fstream>

#include "core/base/error.h"
#include "core/data/formats/bytes.h"
#include "core/data/image_file.h"
#include "core/data/image_writer.h"
#include "core/numeric/random.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

/// Seeded properties of the parsers. tests/app/inspect_test.py checks pixels against other readers.
class FormatsTest : public QObject {
  Q_OBJECT

  struct Specimen {
    std::string name;
    std::string bytes;
    std::vector<float> pixels;
  };

  static std::string big_endian(std::uint32_t value, int width) {
    std::string bytes;
    for (int i = width - 1; i >= 0; --i) bytes += static_cast<char>(value >> 8 * i);
    return bytes;
  }

  /// The same random picture in each format whose parser is the project's own.
  static std::vector<Specimen> own_formats(int seed) {
    Random random(seed, "specimen");
    const int height = 2 + random.below(8);
    const int width = 2 + random.below(8);
    std::vector<float> pixels;
    std::string raw;
    std::string plain;
    for (int i = 0; i < height * width; ++i) {
      const int value = random.below(65536);
      pixels.push_back(value);
      raw += big_endian(value, 2);
      plain += fmt::format("{}{}", std::array{" ", "\r\n", "\t", " # 7\n"}[random.below(4)], value);
    }
    const std::string fields = fmt::format(
        "{{'shape': ({}L,{}), \"fortran_order\":False, 'descr': '>u2'}}\n", height, width);
    std::string wide;
    for (const float value : pixels) wide += big_endian(value, 4);
    return {{"raw.pgm", fmt::format("P5\n# note\n{} {}\n65535\n", width, height) + raw, pixels},
            {"a.npy", "\x93NUMPY\x01" + big_endian(fields.size(), 2) + '\0' + fields + raw, pixels},
            {"a.idx", big_endian(0x0C02, 4) + big_endian(height, 4) + big_endian(width, 4) + wide,
             pixels},
            {"plain.pgm", fmt::format("P2 {} {} 65535{}\n", width, height, plain), pixels}};
  }

  std::vector<Specimen> all_formats() const {
    std::vector<Specimen> specimens = own_formats(0);
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.ppm"}) {
      write_image(folder_ / name, with_channels(test::dead_leaves(9, 12, 0), 3));
      const std::string bytes(map_file(folder_ / name).text());
      specimens.push_back({name, bytes, read(name, bytes)});
    }
    specimens.push_back({"a.bin", std::string(3073, 7), std::vector<float>(3072, 7)});
    return specimens;
  }

  /// Empty if the file is refused. Any other exception fails the test.
  std::vector<float> read(const std::string& name, const std::string& bytes) const {
    // Some file systems wait for the disk when a file is overwritten.
    remove(folder_ / name);
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    try {
      const ImageFile file = open_image_file(folder_ / name);
      return file.image(file.count - 1).pixels;
    } catch (const InputError&) {
      return {};
    }
  }

  test::Folder folder_;

 private slots:
  void what_was_written_is_read() {
    for (int seed = 0; seed < 50; ++seed) {
      for (const Specimen& file : own_formats(seed))
        QCOMPARE(read(file.name, file.bytes), file.pixels);
    }
  }

  void a_cut_file_is_never_half_read() {
    for (const Specimen& file : all_formats()) {
      QCOMPARE(read(file.name, file.bytes), file.pixels);
      for (std::size_t size = 0; size < file.bytes.size(); size += 1 + size / 100) {
        const std::vector<float> pixels = read(file.name, file.bytes.substr(0, size));
        // Nothing tells a plain file whose last number is cut from one with a smaller number.
        const bool last_number = file.name == "plain.pgm" && size + 6 > file.bytes.size();
        QVERIFY2(pixels.empty() || pixels == file.pixels || last_number, file.name.c_str());
      }
    }
  }

  void a_changed_byte_is_read_or_refused() {
    Random random(0, "damage");
    int refused = 0;
    for (const Specimen& file : own_formats(1)) {
      for (int trial = 0; trial < 500; ++trial) {
        std::string bytes = file.bytes;
        for (int n = random.below(3); n >= 0; --n) {
          bytes[random.below(std::min<int>(bytes.size(), 80))] = random.below(256);
        }
        const std::vector<float> pixels = read(file.name, bytes);
        QVERIFY(pixels.size() <= 8 * bytes.size());
        refused += pixels.empty() ? 1 : 0;
      }
    }
    QVERIFY(refused > 500);
  }

  void false_sizes_are_refused_before_allocating() {
    const auto refusal = [&](const std::string& name, const std::string& bytes) {
      std::ofstream(folder_ / name, std::ios::binary) << bytes;
      return test::refusal([&] { open_image_file(folder_ / name).image(0); });
    };
    QVERIFY(refusal("a.pgm", "P5 900000 900000 255 x").contains("limit"));
    const std::string idx{0, 0, 8, 3, 0, 0, 64, 0, 0, 0, 1, 0, 0, 0, 1, 0, 9};
    QVERIFY(refusal("a.idx", idx).contains("truncated"));
    QVERIFY(refusal("a.pgm", "P5 16000 16000 255 x").contains("truncated"));
    QVERIFY(refusal("a.idx", big_endian(0x0803, 4) + std::string(12, '\xFF')).contains("limit"));
  }
};

PATCHSCOPE_TEST(FormatsTest)

}  // namespace patchscope

#include "formats_test.moc"

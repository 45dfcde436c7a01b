// A libFuzzer target for one of the readers that parse their formats themselves. FUZZED_READER
// names it. An InputError is a right answer to any input, and everything else is a fault.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/data/formats/named_arrays.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

void decode(const ImageFile& file) {
  constexpr int kMostImages = 3;
  for (int i = 0; i < std::min(file.count, kMostImages); ++i) file.image(file.count - 1 - i);
}

void read(std::string_view reader, const InputFile& file) {
  const ReadOptions options{.patch = {4, 4, 1}};
  if (reader == "bmp") read_bmp(file.bytes(), options);
  if (reader == "netpbm") read_netpbm(file.bytes(), options);
  if (reader == "cifar") decode(open_cifar(file));
  if (reader == "csv") decode(open_csv(file, options));
  if (reader == "idx") decode(open_idx(file, options));
  if (reader == "npy") decode(open_npy(file, options));
  if (reader == "matlab") decode(open_named_arrays(list_matlab(file, options), options));
}

}  // namespace
}  // namespace patchscope

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) < 0) std::abort();
  try {
    patchscope::read(FUZZED_READER, {"/proc/self/fd/" + std::to_string(descriptor)});
  } catch (const patchscope::InputError&) {
    return 0;
  }
  return 0;
}

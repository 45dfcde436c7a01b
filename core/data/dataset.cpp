#include "core/data/dataset.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/data/duplicates.h"
#include "core/data/loading_stages.h"
#include "core/data/patch_collector.h"
#include "core/data/reading.h"
#include "core/data/split.h"
#include "core/data/whitening.h"

namespace patchscope {
namespace {

constexpr int kExamples = 400;
constexpr std::size_t kBlockRows = 4096;

Preprocess unfitted_preprocess(const DataOptions& options) {
  return {.shape = {options.patch_size, options.patch_size, options.colour ? 3 : 1},
          .srgb_to_linear = options.srgb_to_linear,
          .log = options.log,
          .log_floor = options.log_floor,
          .remove_patch_mean = options.remove_patch_mean};
}

/// The patches that some files gave, and what became of each file.
struct Harvest {
  Collected patches;
  std::vector<FileReport> files;
};

/// Streams files through collectors, and gathers what the user should be told.
struct Harvester {
  /// With no `copies`, every image is taken.
  Harvest collect(const Sources& sources, PatchCollector& collector, CopyFilter* copies,
                  const Progress& progress) {
    const auto visit = [&](StreamedImage item) {
      if (copies != nullptr && !copies->admit(item)) return;
      if (preprocess.as_is) item.image = conform(std::move(item.image), 1, options, preprocess);
      collector.add(std::move(item));
    };
    Harvest harvest{.files = stream_images(sources, reading, visit, progress)};
    for (const FileReport& file : harvest.files)
      refuse_signed_log(preprocess, file.pixels, file.path);
    std::ranges::copy(file_notes(harvest.files), std::back_inserter(notes));
    if (copies != nullptr) copies->account(harvest.files, notes);
    harvest.patches = collector.finish();
    std::ranges::copy(harvest.patches.notes, std::back_inserter(notes));
    return harvest;
  }

  const DataOptions& options;
  const Preprocess& preprocess;
  std::vector<std::string>& notes;
  ReadOptions reading = read_options(options, preprocess);
};

void check_scales(const std::vector<FileReport>& files, const FullScale& scale) {
  for (const FileReport& file : files) {
    if (file.used()) scale.check(file.full_scale, file.pixels, file.path);
  }
}

/// Moves the patches into blocks of rows, as shares of full scale. Blocks can be freed one at a
/// time, so the patches are never in memory twice.
std::vector<Matrix> raw_blocks(std::vector<RawPatch>& patches, const std::vector<FileReport>& files,
                               const FullScale& scale, const Progress& progress) {
  std::vector<Matrix> blocks;
  for (std::size_t first = 0; first < patches.size(); first += kBlockRows) {
    Matrix& block = blocks.emplace_back(std::min(kBlockRows, patches.size() - first),
                                        patches[first].values.size());
    for (int r = 0; r < block.rows(); ++r) {
      RawPatch& patch = patches[first + r];
      const float white = scale.white(patch.full_scale, files[patch.source].pixels);
      const std::vector<float> values = std::move(patch.values);
      std::ranges::transform(values, block.row(r).begin(), [white](float v) { return v / white; });
    }
    progress.report((first + block.rows() + 0.0) / patches.size());
  }
  return blocks;
}

std::string hash_blocks(const std::vector<Matrix>& blocks, const Progress& progress = {}) {
  uLong hash = 0;
  for (const Matrix& block : blocks) {
    hash = crc32_z(hash, reinterpret_cast<const Bytef*>(block.data()), block.values().size_bytes());
    progress.check();
  }
  return fmt::format("{:08x}", hash);
}

void prepare_blocks(std::vector<Matrix>& blocks, const Preprocess& preprocess,
                    const Progress& progress) {
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    blocks[b] = preprocess.prepare(std::move(blocks[b]));
    progress.report((b + 1.0) / blocks.size());
  }
}

Matrix project_blocks(std::vector<Matrix> blocks, const Preprocess& preprocess,
                      const Progress& progress) {
  Matrix whitened((blocks.size() - 1) * kBlockRows + blocks.back().rows(), preprocess.dimension());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    whitened.set_block(b * kBlockRows, 0,
                       preprocess.project(std::exchange(blocks[b], {}), {progress.stop}));
    progress.report((b + 1.0) / blocks.size());
  }
  return whitened;
}

std::vector<std::string> classes_of(const std::vector<RawPatch>& train,
                                    const std::vector<RawPatch>& held_out) {
  std::vector<std::string> names;
  for (const auto* side : {&train, &held_out}) {
    for (const RawPatch& patch : *side) {
      if (patch.label.empty()) return {};
      names.push_back(patch.label);
    }
  }
  return sorted_classes(names);
}

/// Both sides of a data set, in blocks of rows.
struct RawSides {
  std::vector<Matrix> train;
  std::vector<Matrix> held_out;
};

/// Fills in all of `data` but its whitening and its patches. `is_new` unless its preprocessing is
/// fitted.
RawSides cut_patches(const Paths& paths, const Paths& test_paths, const Paths& only,
                     const DataOptions& options, bool is_new, Dataset& data,
                     LoadingStages& stages) {
  Preprocess& preprocess = data.preprocess;
  const Progress stop = stages.unmeasured();
  Harvester harvester{options, preprocess, data.notes};
  ReadOptions& reading = harvester.reading;
  if (!is_new && preprocess.reading_version == 1) reading = as_version_1(reading);
  const SplitSources sources =
      find_split_sources(paths, test_paths, reading, stages.unpacking(paths), only);
  data.notes = sources.notes;
  const bool has_test = !sources.test.empty();
  const auto filter = [&](CopyFilter& copies) { return reading.as_version_1 ? nullptr : &copies; };
  const auto expect = [&](double count) {
    const int size = preprocess.shape.size();
    const bool reduces =
        options.whitening == "pca" && options.variance == 0 && options.components > 0;
    stages.expect(count, size, reduces ? std::min(options.components, size) : size);
  };
  expect(options.patches > 0 ? options.patches : kUsualPatches);

  const Quota held_quota{options.held_out, kUsualHeldOut};
  PatchCollector collector(options, preprocess.shape, {options.patches, kUsualPatches},
                           has_test ? std::nullopt : std::optional(held_quota), stop);
  // The test data keep whatever is on both sides, so they are looked through first.
  CopyFilter copies;
  if (has_test && !reading.as_version_1) {
    const auto reserve = [&](const StreamedImage& item) { copies.reserve_for_testing(item.image); };
    stream_images(sources.test, reading, reserve, stages.reading(sources.test, sources.train));
  }
  Harvest own = harvester.collect(sources.train, collector, filter(copies),
                                  stages.cutting(sources.train, sources.test));
  data.flat_patches = collector.flat_patches();
  data.files = own.files;
  if (is_new) {
    reading.patch = preprocess.shape = collector.shape();
    fit_full_scale(own.files, options, preprocess, data.notes);
    if (options.normalise == "norm") preprocess.patch_norm = 1;
    if (options.normalise == "variance") preprocess.patch_norm = std::sqrt(preprocess.shape.size());
  }

  Harvest test;
  if (has_test) {
    CopyFilter test_copies;
    PatchCollector tester(options, preprocess.shape, held_quota, std::nullopt, stop);
    test = harvester.collect(sources.test, tester, filter(test_copies),
                             stages.reading(sources.test, {}));
    for (const FileReport& file : test.files) data.files.emplace_back(file).test = true;
    if (is_new) check_scales(test.files, FullScale(preprocess, options.full_scale));
  }
  std::vector<RawPatch>& held_out = has_test ? test.patches.patches : own.patches.held_out;
  data.classes = classes_of(own.patches.patches, held_out);
  expect(own.patches.patches.size());
  const FullScale scale = FullScale::of_own_files(preprocess, options, data.files);
  return {raw_blocks(own.patches.patches, own.files, scale, stages.scaling()),
          raw_blocks(held_out, has_test ? test.files : own.files, scale, stop)};
}

}  // namespace

Dataset load_dataset(const Paths& paths, const Paths& test_paths, const Settings& settings,
                     const Progress& progress, const Preprocess* fitted, const Paths& only) {
  const DataOptions options(settings);
  Dataset data{.preprocess = fitted != nullptr ? *fitted : unfitted_preprocess(options)};
  Preprocess& preprocess = data.preprocess;
  LoadingStages stages(progress, fitted == nullptr);
  auto [train, held_out] =
      cut_patches(paths, test_paths, only, options, fitted == nullptr, data, stages);
  data.hash =
      fmt::format("crc32:{}-{}", hash_blocks(train, progress), hash_blocks(held_out, progress));
  data.examples = train.front().row_range(0, std::min(kExamples, train.front().rows()));
  prepare_blocks(train, preprocess, stages.preparing());
  prepare_blocks(held_out, preprocess, stages.unmeasured());
  if (fitted == nullptr) fit_whitening(train, options, preprocess, data.notes, stages.fitting());
  data.held_out = std::make_shared<Matrix>(
      project_blocks(std::move(held_out), preprocess, stages.unmeasured()));
  data.train =
      std::make_shared<Matrix>(project_blocks(std::move(train), preprocess, stages.projecting()));
  return data;
}

Dataset dataset_of(Matrix train, Matrix held_out) {
  Dataset data{.preprocess = Preprocess::identity(train.cols())};
  data.examples = train.row_range(0, std::min(kExamples, train.rows()));
  data.hash = fmt::format("crc32:{}-{}", hash_blocks({train}), hash_blocks({held_out}));
  data.train = std::make_shared<Matrix>(std::move(train));
  data.held_out = std::make_shared<Matrix>(std::move(held_out));
  return data;
}

Patches load_patches(const Paths& paths, const Preprocess& preprocess, const Settings& settings,
                     int count, const Progress& progress) {
  const DataOptions options(settings);
  Patches result;
  PatchCollector collector(options, preprocess.shape, {count, kUsualHeldOut}, std::nullopt,
                           progress);
  Harvest harvest = Harvester{options, preprocess, result.notes}.collect(
      find_sources(paths, progress), collector, nullptr, progress.part(0, 0.9));
  const FullScale scale(preprocess, options.full_scale);
  check_scales(harvest.files, scale);
  std::vector<Matrix> blocks =
      raw_blocks(harvest.patches.patches, harvest.files, scale, {progress.stop});
  result.files = std::move(harvest.files);
  prepare_blocks(blocks, preprocess, {progress.stop});
  result.whitened = project_blocks(std::move(blocks), preprocess, progress.part(0.9, 1));
  return result;
}

Paths list_files(const Paths& paths, const Progress& progress) {
  Paths files;
  for (const Source& source :
       walk_paths(paths.empty() ? Paths{resource_folder("photos")} : paths, progress)) {
    if (source.problem.empty()) files.push_back(source.file.path());
  }
  return files;
}

Image load_image(const std::filesystem::path& file, int index, const Preprocess& preprocess,
                 const Settings& settings) {
  const DataOptions options(settings);
  ReadOptions reading = read_options(options, preprocess);
  reading.hide_transparent = false;
  Image image = read_image(file, index, reading);
  PixelCounts pixels;
  pixels.add(image);
  const double white = FullScale(preprocess, 0).white(image.full_scale, pixels);
  return conform(std::move(image), white, options, preprocess);
}

}  // namespace patchscope

#include "core/data/dataset.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/data/loading_stages.h"
#include "core/data/patch_collector.h"
#include "core/data/reading.h"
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

/// Streams the sources through `collector`, and adds to the reports and the notes.
Collected collect(const Sources& sources, PatchCollector& collector, const DataOptions& options,
                  const Preprocess& preprocess, std::vector<FileReport>& files,
                  std::vector<std::string>& notes, const Progress& progress) {
  const auto visit = [&](StreamedImage item) {
    if (preprocess.as_is) item.image = conform(std::move(item.image), options, preprocess);
    collector.add(std::move(item));
  };
  const auto reports = stream_images(sources, read_options(options, preprocess), visit, progress);
  for (const FileReport& report : reports)
    refuse_signed_log(preprocess, report.pixels, report.path);
  Collected collected = collector.finish();
  std::ranges::copy(reports, std::back_inserter(files));
  std::ranges::copy(skipped_files(reports), std::back_inserter(notes));
  std::ranges::copy(collected.notes, std::back_inserter(notes));
  return collected;
}

/// One scale for all the files whose type implies none, so that they keep their proportions.
double common_scale(const std::vector<FileReport>& files, double known) {
  if (known > 0) return known;
  double peak = 0;
  for (const FileReport& file : files) {
    if (file.full_scale == 0) peak = std::max(peak, file.pixels.peak());
  }
  return likely_full_scale(peak);
}

void fit_scale_and_norm(const std::vector<FileReport>& files, const DataOptions& options,
                        Preprocess& preprocess) {
  preprocess.scale_from_type = std::ranges::none_of(
      files, [](const FileReport& file) { return file.used() && file.full_scale == 0; });
  preprocess.pixel_scale = preprocess.scale_from_type
                               ? std::ranges::max(files, {}, &FileReport::full_scale).full_scale
                               : common_scale(files, options.full_scale);
  if (options.normalise == "norm") preprocess.patch_norm = 1;
  if (options.normalise == "variance") preprocess.patch_norm = std::sqrt(preprocess.shape.size());
}

/// Moves the patches into blocks of rows, as shares of full scale. Blocks can be freed one at a
/// time, so the patches are never in memory twice.
std::vector<Matrix> raw_blocks(std::vector<RawPatch>& patches, double scale,
                               const Progress& progress) {
  std::vector<Matrix> blocks;
  for (std::size_t first = 0; first < patches.size(); first += kBlockRows) {
    Matrix& block = blocks.emplace_back(std::min(kBlockRows, patches.size() - first),
                                        patches[first].values.size());
    for (int r = 0; r < block.rows(); ++r) {
      RawPatch& patch = patches[first + r];
      const float white = patch.full_scale > 0 ? patch.full_scale : scale;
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

std::vector<std::string> classes_of(const Collected& collected) {
  std::vector<std::string> names;
  for (const auto* side : {&collected.patches, &collected.held_out}) {
    for (const RawPatch& patch : *side) {
      if (patch.label.empty()) return {};
      names.push_back(patch.label);
    }
  }
  return sorted_classes(names);
}

}  // namespace

Dataset load_dataset(const Paths& paths, const Paths& test_paths, const Settings& settings,
                     const Progress& progress, const Preprocess* fitted, const Paths& only) {
  const DataOptions options(settings);
  Dataset data{.preprocess = fitted != nullptr ? *fitted : unfitted_preprocess(options)};
  Preprocess& preprocess = data.preprocess;
  const SplitSources sources = find_split_sources(paths, test_paths, progress, only);
  const Quota held_quota{options.held_out, kUsualHeldOut};
  LoadingStages stages(progress, fitted == nullptr);
  const auto expect = [&](double count) {
    const int size = preprocess.shape.size();
    const bool reduces =
        options.whitening == "pca" && options.variance == 0 && options.components > 0;
    stages.expect(count, size, reduces ? std::min(options.components, size) : size);
  };
  expect(options.patches > 0 ? options.patches : kUsualPatches);

  PatchCollector collector(options, preprocess.shape, {options.patches, kUsualPatches},
                           sources.test.empty() ? std::optional(held_quota) : std::nullopt,
                           progress);
  Collected raw = collect(sources.train, collector, options, preprocess, data.files, data.notes,
                          stages.reading(sources.train, sources.test));
  data.flat_patches = collector.flat_patches();
  if (fitted == nullptr) {
    preprocess.shape = collector.shape();
    fit_scale_and_norm(data.files, options, preprocess);
  }
  if (!sources.test.empty()) {
    const std::size_t first = data.files.size();
    PatchCollector tester(options, preprocess.shape, held_quota, std::nullopt, progress);
    raw.held_out = collect(sources.test, tester, options, preprocess, data.files, data.notes,
                           stages.reading(sources.test, {}))
                       .patches;
    for (FileReport& file : std::span(data.files).subspan(first)) file.test = true;
  }
  data.classes = classes_of(raw);

  const double scale = common_scale(data.files, untyped_scale(options, preprocess));
  expect(raw.patches.size());
  const Progress preparing = stages.preparing();
  std::vector<Matrix> train = raw_blocks(raw.patches, scale, preparing.part(0, 0.5));
  std::vector<Matrix> held_out = raw_blocks(raw.held_out, scale, stages.unmeasured());
  data.hash =
      fmt::format("crc32:{}-{}", hash_blocks(train, progress), hash_blocks(held_out, progress));
  data.examples = train.front().row_range(0, std::min(kExamples, train.front().rows()));
  prepare_blocks(train, preprocess, preparing.part(0.5, 1));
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
  Collected raw = collect(find_sources(paths, progress), collector, options, preprocess,
                          result.files, result.notes, progress.part(0, 0.9));
  std::vector<Matrix> blocks = raw_blocks(
      raw.patches, common_scale(result.files, untyped_scale(options, preprocess)), {progress.stop});
  prepare_blocks(blocks, preprocess, {progress.stop});
  result.whitened = project_blocks(std::move(blocks), preprocess, progress.part(0.9, 1));
  return result;
}

Paths list_files(const Paths& paths) {
  Paths files;
  for (const Source& source :
       find_sources(paths.empty() ? Paths{resource_folder("photos")} : paths)) {
    files.push_back(source.file);
  }
  return files;
}

Image load_image(const std::filesystem::path& file, int index, const Preprocess& preprocess,
                 const Settings& settings) {
  const DataOptions options(settings);
  return conform(read_image(file, index, read_options(options, preprocess)), options, preprocess);
}

}  // namespace patchscope

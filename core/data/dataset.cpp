#include "core/data/dataset.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/resources.h"
#include "core/data/duplicates.h"
#include "core/data/loading_stages.h"
#include "core/data/patch_collector.h"
#include "core/data/pixel_density.h"
#include "core/data/raw_blocks.h"
#include "core/data/reading.h"
#include "core/data/split.h"
#include "core/data/whitening.h"

namespace patchscope {
namespace {

constexpr int kExamples = 400;
/// Held-out patches get the same noise when their files are scored again later.
constexpr std::string_view kScoredSide = "held out";

Preprocess unfitted_preprocess(const DataOptions& options) {
  return {.shape = {options.patch_size, options.patch_size, options.colour ? 3 : 1},
          .srgb_to_linear = options.srgb_to_linear,
          .log = options.log,
          .log_floor = options.log_floor,
          .remove_patch_mean = options.remove_patch_mean,
          .pixelwise = options.pixelwise};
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

uLong add_to_hash(uLong hash, std::span<const float> values) {
  return crc32_z(hash, reinterpret_cast<const Bytef*>(values.data()), values.size_bytes());
}

std::string hash_text(uLong train, uLong held_out) {
  return fmt::format("crc32:{:08x}-{:08x}", train, held_out);
}

/// Whitens the patches, and frees each block as it goes. `visit` sees the raw rows first.
Matrix whitened(RawBlocks& raw, const Preprocess& preprocess, const Progress& progress,
                const std::function<void(const Matrix& rows, int first)>& visit) {
  std::vector<Matrix> blocks;
  int count = 0;
  for (int b = 0; b < raw.blocks(); ++b) {
    Matrix rows = raw.take(b);
    visit(rows, count);
    count += rows.rows();
    blocks.push_back(preprocess.project(preprocess.prepare(std::move(rows)), {progress.stop}));
    progress.report((b + 1.0) / raw.blocks());
  }
  // Freed blocks are too small for the allocator to return by itself, and would double the peak.
  return_freed_memory();
  Matrix all(count, preprocess.dimension());
  for (int b = 0; b < raw.blocks(); ++b) all.set_block(b * PixelRows::kBlockRows, 0, blocks[b]);
  blocks.clear();
  return_freed_memory();
  return all;
}

/// The same for patches that will be scored, whose `facts` it completes. `hash` takes them in.
Matrix whitened_for_scoring(RawBlocks& raw, const Preprocess& preprocess, HeldOutFacts& facts,
                            uLong& hash, const Progress& progress) {
  const PixelTerms pixel_terms(preprocess, {progress.stop});
  return whitened(raw, preprocess, progress, [&](const Matrix& rows, int first) {
    hash = add_to_hash(hash, rows.values());
    const std::vector<double> terms = pixel_terms.of(rows, {progress.stop});
    for (int r = 0; r < rows.rows(); ++r) {
      facts.patches[first + r].checksum = add_to_hash(0, rows.row(r));
      facts.patches[first + r].pixel_term = terms[r];
      facts.patches[first + r].grey_level = raw.grey_level(first + r);
    }
  });
}

std::vector<std::string> classes_of(const CutPatches& train, const CutPatches& held_out) {
  std::vector<std::string> names;
  for (const auto* side : {&train, &held_out}) {
    for (const PatchOrigin& patch : side->origins) {
      if (patch.label.empty()) return {};
      names.push_back(patch.label);
    }
  }
  return sorted_classes(names);
}

struct RawSides {
  RawBlocks train;
  RawBlocks held_out;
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
        options.whitening != "none" && options.variance == 0 && options.components > 0;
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
  CutPatches& held_out = has_test ? test.patches.patches : own.patches.held_out;
  data.classes = classes_of(own.patches.patches, held_out);
  data.held_out_facts = clusters_of(held_out.origins, own.patches.splits_images);
  expect(own.patches.patches.count());
  const FullScale scale = FullScale::of_own_files(preprocess, options, data.files);
  return {{std::move(own.patches.patches), own.files, scale, options, "training"},
          {std::move(held_out), has_test ? test.files : own.files, scale, options, kScoredSide}};
}

void take_whitening(const Preprocess& lender, Preprocess& own) {
  if (own.shape != lender.shape) {
    throw InputError(
        fmt::format("These patches are {} × {} × {}, but the preprocessing that they should take "
                    "is for {} × {} × {}.",
                    own.shape.height, own.shape.width, own.shape.channels, lender.shape.height,
                    lender.shape.width, lender.shape.channels));
  }
  own.mean = lender.mean;
  own.whiten = lender.whiten;
  own.dewhiten = lender.dewhiten;
  own.eigenvalues = lender.eigenvalues;
  own.eigenvectors = lender.eigenvectors;
}

/// At most one of `fitted` and `lender` is given.
Dataset load_whitened(const Paths& paths, const Paths& test_paths, const Settings& settings,
                      const Progress& progress, const Preprocess* fitted, const Preprocess* lender,
                      const Paths& only) {
  DataOptions options(settings);
  options.strips_only = fitted != nullptr && fitted->reading_version <= 2;
  Dataset data{.preprocess = fitted != nullptr ? *fitted : unfitted_preprocess(options)};
  Preprocess& preprocess = data.preprocess;
  LoadingStages stages(progress, fitted == nullptr && lender == nullptr);
  auto [train, held_out] =
      cut_patches(paths, test_paths, only, options, fitted == nullptr, data, stages);
  train.drop_noise_if_featureless(preprocess.shape.channels);
  if (lender != nullptr) {
    take_whitening(*lender, preprocess);
  } else if (fitted == nullptr) {
    const PreparedBlocks prepared{train.count(), train.blocks(), [&, &raw = train](int block) {
                                    return preprocess.prepare(raw.get(block));
                                  }};
    fit_whitening(prepared, options, preprocess, data.notes, stages.fitting());
  }
  uLong held_out_hash = 0;
  data.held_out = std::make_shared<Matrix>(whitened_for_scoring(
      held_out, preprocess, data.held_out_facts, held_out_hash, stages.unmeasured()));
  uLong train_hash = 0;
  data.train = std::make_shared<Matrix>(
      whitened(train, preprocess, stages.projecting(), [&](const Matrix& rows, int first) {
        if (first == 0) data.examples = rows.row_range(0, std::min(kExamples, rows.rows()));
        train_hash = add_to_hash(train_hash, rows.values());
      }));
  data.hash = hash_text(train_hash, held_out_hash);
  return data;
}

}  // namespace

Dataset load_dataset(const Paths& paths, const Paths& test_paths, const Settings& settings,
                     const Progress& progress, const Preprocess* fitted, const Paths& only) {
  return load_whitened(paths, test_paths, settings, progress, fitted, nullptr, only);
}

Dataset load_dataset_whitened_as(const Preprocess& lender, const Paths& paths,
                                 const Paths& test_paths, const Settings& settings,
                                 const Progress& progress) {
  return load_whitened(paths, test_paths, settings, progress, nullptr, &lender, {});
}

Dataset dataset_of(Matrix train, Matrix held_out) {
  Dataset data{.preprocess = Preprocess::identity(train.cols())};
  data.examples = train.row_range(0, std::min(kExamples, train.rows()));
  data.hash = hash_text(add_to_hash(0, train.values()), add_to_hash(0, held_out.values()));
  data.train = std::make_shared<Matrix>(std::move(train));
  data.held_out = std::make_shared<Matrix>(std::move(held_out));
  return data;
}

Patches load_patches(const Paths& paths, const Preprocess& preprocess, const Settings& settings,
                     int count, const Progress& progress) {
  DataOptions options(settings);
  options.dequantise &= !preprocess.as_is;
  Patches result;
  PatchCollector collector(options, preprocess.shape, {count, kUsualHeldOut}, std::nullopt,
                           progress);
  Harvest harvest = Harvester{options, preprocess, result.notes}.collect(
      find_sources(paths, progress), collector, nullptr, progress.part(0, 0.9));
  const FullScale scale(preprocess, options.full_scale);
  check_scales(harvest.files, scale);
  result.facts = clusters_of(harvest.patches.patches.origins, false);
  RawBlocks raw(std::move(harvest.patches.patches), harvest.files, scale, options, kScoredSide);
  result.files = std::move(harvest.files);
  uLong hash = 0;
  result.whitened =
      whitened_for_scoring(raw, preprocess, result.facts, hash, progress.part(0.9, 1));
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

#include "core/data/patch_collector.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/data/pixelwise.h"
#include "core/data/size_limits.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

void append_up_to(CutPatches& patches, CutPatches more, int most) {
  if (patches.count() == 0) std::swap(patches, more);
  more.drain([&](PatchOrigin origin, std::span<const float> values) {
    if (most == 0 || patches.count() < most)
      patches.set(patches.count(), std::move(origin), values);
  });
}

}  // namespace

PatchCollector::PatchCollector(DataOptions options, PatchShape shape, Quota quota,
                               std::optional<Quota> held_out, Progress progress)
    : options_(std::move(options)),
      shape_(shape),
      quota_(quota),
      held_quota_(held_out),
      progress_(std::move(progress)) {
  if (shape_.height > 0) start_samplers();
}

int PatchCollector::Numbering::number_of(std::uint64_t content) {
  const int number =
      content == 0 ? count : by_content.entries.try_emplace(content, count).first->second;
  if (number == count) ++count;
  return number;
}

void PatchCollector::start_samplers() {
  const int most = options_.pixelwise ? kMostCropValues : kMostPatchValues;
  if (shape_.size() > most) {
    throw InputError(fmt::format(
        "A patch of {} × {} × {} is past the limit of {} values. Choose another data.patch_size.",
        shape_.width, shape_.height, shape_.channels, most));
  }
  // Raw and whitened patches are both in memory at the end.
  check_memory(2.0 * sizeof(float) * shape_.size() * quota_.from_images(),
               "The patches that data.patches asks for");
  samplers_.emplace_back(shape_, quota_.from_images(), options_.seed, options_.keep_flat);
  if (held_quota_) {
    samplers_.emplace_back(shape_, held_quota_->from_images(), ~options_.seed, options_.keep_flat);
  }
}

void PatchCollector::add(StreamedImage item) {
  item.image =
      downscaled(with_channels(std::move(item.image), shape_.channels), options_.downscale);
  const Image& image = item.image;
  if (shape_.height == 0) {
    shape_ = image.shape();
    start_samplers();
  }
  if (image.shape() == shape_) return add_whole(std::move(item));

  const int side = std::max(options_.margin, image.padding);
  const Region region{options_.margin, side, image.height - 2 * options_.margin,
                      image.width - 2 * side};
  if (region.fits(shape_)) return add_larger(item, region);
  if (too_small_++ == 0) {
    first_too_small_ = fmt::format("{}, which leaves {} × {}", item.file.string(),
                                   std::max(region.width, 0), std::max(region.height, 0));
  }
}

void PatchCollector::add_whole(StreamedImage item) {
  const int spare = held_quota_ ? held_quota_->from_images() : 0;
  if (quota_.most > 0 && whole_.count() >= quota_.most + spare) return;
  if (!all_finite(item.image.pixels)) {
    ++whole_not_finite_;
    return;
  }
  if (item.index == 0 && quota_.most == 0) {
    check_memory(2.0 * sizeof(float) * shape_.size() * (item.from->count + whole_.count()),
                 "With no limit in data.patches, the patches");
  }
  whole_.set(whole_.count(),
             {.full_scale = static_cast<float>(item.image.full_scale),
              .source = item.source,
              .number = whole_items_.number_of(item.content),
              .label = std::move(item.label)},
             item.image.pixels);
}

void PatchCollector::add_larger(const StreamedImage& item, const Region& region) {
  const int number = larger_images_.number_of(item.content);
  if (!held_quota_) return samplers_[0].offer(item, number, {{region}}, progress_);

  // A region would take much more than its share from each of many small images.
  const double share = options_.held_out_share;
  const bool many_small = item.from->count * share >= 1 && region.height * share < shape_.height;
  if (options_.split == "region" && !many_small && split_image(item, number, region)) {
    splits_images_ = true;
    return;
  }
  // Starting from the second image leaves one on each side as soon as there are two.
  const bool held = number % std::lround(1 / share) == 1;
  samplers_[held ? 1 : 0].offer(item, number, {{region}}, progress_);
}

bool PatchCollector::split_image(const StreamedImage& item, int number, Region region) {
  const double share = options_.held_out_share;
  const std::optional<HeldOutCells> cells =
      options_.strips_only ? std::nullopt
                           : HeldOutCells::choose(item.image, region, shape_, share, options_.seed);
  if (cells) {
    samplers_[0].offer(item, number, {{region}, &*cells}, progress_);
    samplers_[1].offer(item, number, {cells->regions()}, progress_);
    return true;
  }
  const std::optional<Region> strip = cut_usable_strip(item.image, region, shape_, share);
  if (!strip) return false;
  samplers_[0].offer(item, number, {{region}}, progress_);
  samplers_[1].offer(item, number, {{*strip}}, progress_);
  return true;
}

void PatchCollector::hold_out_whole_items(Collected& result) {
  const std::int64_t count = whole_items_.count;
  std::int64_t held = 0;
  if (held_quota_ && count > 1) {
    held = std::clamp<std::int64_t>(count * options_.held_out_share, 1, held_quota_->from_images());
  }
  // Neighbours in an array may overlap, so its end is held out. Labelled items may be sorted by
  // class, so there the held-out ones are spread evenly.
  const bool spread = count > 0 && !whole_.origins.front().label.empty();
  whole_.drain([&](PatchOrigin origin, std::span<const float> values) {
    const std::int64_t i = origin.number;
    const bool out = spread ? (i + 1) * held / count > i * held / count : i >= count - held;
    CutPatches& side = out ? result.held_out : result.patches;
    const int most = out ? held_quota_.value().most : quota_.most;
    if (most == 0 || side.count() < most) side.set(side.count(), std::move(origin), values);
  });
}

std::int64_t PatchCollector::flat_patches() const {
  std::int64_t flat = 0;
  for (const PatchSampler& sampler : samplers_) flat += sampler.flat();
  return flat;
}

std::vector<std::string> PatchCollector::notes(std::int64_t kept) const {
  std::int64_t not_finite = whole_not_finite_;
  for (const PatchSampler& sampler : samplers_) not_finite += sampler.not_finite();
  std::vector<std::string> lines;
  if (too_small_ > 0) {
    lines.push_back(fmt::format(
        "Left out {} too small for a patch of {} × {}, such as {}. See data.patch_size{}{} "
        "and, for arrays, data.layout and data.item_width.",
        too_small_ == 1 ? "1 image" : fmt::format("{} images", too_small_), shape_.width,
        shape_.height, first_too_small_, options_.downscale > 1 ? ", data.downscale" : "",
        options_.margin > 0 ? ", data.margin" : ""));
  }
  if (not_finite > 0) {
    lines.push_back(
        fmt::format("Left out patches with NaN, infinite or transparent pixels: {}.", not_finite));
  }
  // A few are usual, in a clipped sky or a deep shadow.
  if (flat_patches() > kept / 2)
    lines.push_back(fmt::format("Left out flat patches: {}.", flat_patches()));
  return lines;
}

Collected PatchCollector::finish() {
  Collected result{.splits_images = splits_images_};
  hold_out_whole_items(result);
  append_up_to(result.patches, samplers_.at(0).take(), quota_.most);
  result.notes = notes(result.patches.count());
  if (result.patches.count() == 0) {
    throw InputError(
        fmt::format("The data give no usable patch. {}", fmt::join(result.notes, " ")));
  }
  if (!held_quota_) return result;
  append_up_to(result.held_out, samplers_[1].take(), held_quota_->most);
  if (result.held_out.count() == 0) {
    result.notes.insert(result.notes.begin(),
                        "The data give too few patches to hold any out. Add images or test data, "
                        "or see data.split and data.patch_size.");
    throw InputError(fmt::format("{}", fmt::join(result.notes, " ")));
  }
  return result;
}

}  // namespace patchscope

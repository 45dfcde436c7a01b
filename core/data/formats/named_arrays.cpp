#include "core/data/formats/named_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <map>
#include <utility>

namespace patchscope {
namespace {

using Chosen = std::vector<const NamedArray*>;

constexpr std::size_t kMostOffered = 12;

std::string leaf_of(const std::string& name) { return name.substr(name.rfind('/') + 1); }

bool could_be_images(const NamedArray& array, const ReadOptions& options) {
  ArrayShape sides = array.shape;
  std::erase(sides, 1);
  if (array.text || sides.size() < 2) return false;
  if (options.as_version_1) return array.name != "labels";
  const auto [shorter, longer] = std::ranges::minmax(sides);
  const bool one_hot = sides.size() == 2 && longer > 2 * shorter;
  const int rank = label_rank(array.name);
  return PartName(leaf_of(array.name)).rest != "mask" && rank != 3 && !(rank > 0 && one_hot);
}

/// Whether the names differ only in their numbers, groups and parts, or are those of pictures.
bool is_one_series(const Chosen& arrays) {
  const auto pattern = [](const NamedArray* array) {
    return named_like_images(array->name) ? "" : PartName(leaf_of(array->name)).rest;
  };
  const auto axes = [](const NamedArray* array) {
    return std::ranges::count_if(array->shape, [](auto size) { return size > 4; });
  };
  return std::ranges::all_of(arrays, [&](const NamedArray* array) {
    return pattern(array) == pattern(arrays.front()) && axes(array) == axes(arrays.front());
  });
}

/// Whatever their names, this many arrays that each have the shape of a picture are pictures.
bool is_an_album(const Chosen& arrays) {
  constexpr std::size_t kFewest = 5;
  return arrays.size() >= kFewest && std::ranges::all_of(arrays, [](const NamedArray* array) {
           const ArrayShape& shape = array->shape;
           const bool picture = shape.size() == 2 || (shape.size() == 3 && shape[2] <= 3);
           return picture && std::max(shape[0], shape[1]) <= 2 * std::min(shape[0], shape[1]);
         });
}

bool answers_to(const std::string& name, const std::string& wanted) {
  const bool within = name.starts_with(wanted) &&
                      std::string_view("/.{(").find(name[wanted.size()]) != std::string_view::npos;
  return within || fnmatch(wanted.c_str(), name.c_str(), 0) == 0;
}

std::vector<ArrayReading> reading_of_each(const NamedArrays& file, ReadOptions options) {
  std::vector<ArrayReading> readings;
  for (const NamedArray& array : file.arrays) {
    if (!could_be_images(array, options) || readings.size() >= kMostOffered) continue;
    options.variable = array.name;
    std::vector<ArrayReading> own;
    try {
      own = {{{}, open_named_arrays(file, options)}};
    } catch (const AmbiguousFile& doubt) {
      own = doubt.readings();
    } catch (const InputError&) {
      continue;
    }
    for (ArrayReading& reading : own) {
      reading.settings.set("data.variable", array.name);
      readings.push_back(std::move(reading));
    }
  }
  return readings;
}

[[noreturn]] void ask_for_a_name(const NamedArrays& file, const ReadOptions& options) {
  std::vector<std::string> names;
  for (const NamedArray& array : file.arrays) {
    if (!array.text)
      names.push_back(fmt::format("{} ({})", array.name, fmt::join(array.shape, ", ")));
  }
  const std::string remark = file.remark.empty() ? "" : " " + file.remark;
  if (names.empty()) throw InputError("It holds no dense array of real numbers." + remark);
  if (names.size() > kMostOffered) {
    names.resize(kMostOffered);
    names.emplace_back("…");
  }
  throw AmbiguousFile(
      fmt::format(
          "Set data.variable to one of its arrays, or to a pattern such as * for several: {}.{}",
          fmt::join(names, ", "), remark),
      [=] { return reading_of_each(file, options); });
}

Chosen choose_images(const NamedArrays& file, const ReadOptions& options) {
  const std::string wanted = options.variable.substr(options.variable.starts_with('/') ? 1 : 0);
  if (const auto named = std::ranges::find(file.arrays, wanted, &NamedArray::name);
      named != file.arrays.end()) {
    return {&*named};
  }
  Chosen chosen;
  for (const NamedArray& array : file.arrays) {
    const bool alone = file.arrays.size() == 1 && !array.text;
    if ((alone || could_be_images(array, options)) &&
        (wanted.empty() || answers_to(array.name, wanted))) {
      chosen.push_back(&array);
    }
  }
  if (chosen.empty() || (wanted.empty() && !is_one_series(chosen) && !is_an_album(chosen)))
    ask_for_a_name(file, options);
  std::ranges::sort(chosen, naturally_before, &NamedArray::name);
  return chosen;
}

/// `with_counterparts` adds x_test where only x_train was named.
std::map<Part, Chosen> choose_parts(const NamedArrays& file, const ReadOptions& options,
                                    bool with_counterparts) {
  Chosen chosen = choose_images(file, options);
  const auto is_training = [](const NamedArray* array) {
    return PartName(array->name).part == Part::train;
  };
  if (with_counterparts && std::ranges::all_of(chosen, is_training)) {
    const std::string rest = PartName(chosen.front()->name).rest;
    for (const NamedArray& array : file.arrays) {
      if (!is_training(&array) && PartName(array.name).rest == rest) chosen.push_back(&array);
    }
  }
  std::vector<PartName> names;
  for (const NamedArray* array : chosen) names.emplace_back(array->name);
  const std::vector<Part> parts = parts_named(names);
  std::map<Part, Chosen> by_part;
  for (std::size_t i = 0; i < chosen.size(); ++i) by_part[parts[i]].push_back(chosen[i]);
  return by_part;
}

/// Those with the surest name in the images' part. A series of them is joined up.
std::vector<std::string> find_labels(const NamedArrays& file, const Chosen& images,
                                     const ReadOptions& options) {
  const Part part = PartName(images.front()->name).part;
  const auto group = [](const std::string& name) { return name.substr(0, name.rfind('/') + 1); };
  const auto rank = [&](const NamedArray& array) {
    if (options.as_version_1) return array.name == "labels" ? 1 : 0;
    const int own = label_rank(array.name);
    const Part own_part = PartName(array.name).part;
    if (own == 0 || could_be_images(array, options) ||
        (own_part != part && own_part != Part::unnamed))
      return 0;
    return own + (own_part == part ? 8 : 0) +
           (group(array.name) == group(images.front()->name) ? 4 : 0);
  };
  const NamedArray& best = *std::ranges::max_element(file.arrays, {}, rank);
  if (rank(best) == 0) return {};
  Chosen series;
  const PartName pattern(leaf_of(best.name));
  for (const NamedArray& array : file.arrays) {
    const PartName name(leaf_of(array.name));
    const bool alike =
        name.rest == pattern.rest && PartName(array.name).part == PartName(best.name).part;
    if (&array == &best || (alike && (images.size() > 1 || array.name.ends_with('}'))))
      series.push_back(&array);
  }
  std::ranges::sort(series, naturally_before, &NamedArray::name);
  std::vector<std::string> labels;
  for (const NamedArray* array : series) {
    std::ranges::move(labels_in(array->read({options.progress.stop})), std::back_inserter(labels));
  }
  return labels;
}

/// One file made of several. Each is opened once to count it and again to read it, so that only one
/// is in memory at a time.
ImageFile joined(int count, const std::function<ImageFile(int, const Progress&)>& open,
                 const Progress& progress) {
  if (count == 1) return open(0, progress);
  ImageFile whole{.count = 0};
  std::vector<int> starts;
  for (int i = 0; i < count; ++i) {
    const ImageFile piece = open(i, progress.part(1.0 * i / count, (i + 1.0) / count));
    if (piece.count > INT_MAX - whole.count) throw InputError("The arrays have too many items.");
    if (i == 0) whole.format = fmt::format("{} and {} more", piece.format, count - 1);
    if (whole.remark.empty()) whole.remark = piece.remark;
    starts.push_back(std::exchange(whole.count, whole.count + piece.count));
    std::ranges::copy(piece.labels, std::back_inserter(whole.labels));
    progress.report((i + 1.0) / count);
  }
  if (std::ssize(whole.labels) != whole.count) whole.labels.clear();
  whole.image = [=, stop = progress.stop, place = -1, piece = ImageFile()](int index) mutable {
    const int wanted = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
    if (wanted != place) {
      place = -1;
      piece = {};
      piece = open(wanted, {stop});
      place = wanted;
    }
    return piece.image(index - starts[place]);
  };
  return whole;
}

/// In a series, "cats/3" is a cat, and the items of "train7" are sevens.
std::string label_in_name(const std::string& name, int images) {
  if (const std::size_t slash = name.rfind('/'); slash != std::string::npos) {
    std::string group = leaf_of(name.substr(0, slash));
    const PartName parted(group);
    if (parted.part == Part::unnamed || !parted.rest.empty()) return group;
  }
  const bool numbered_part = images > 1 && PartName(name).rest.empty();
  return numbered_part ? name.substr(std::min(name.find_first_of("0123456789"), name.size())) : "";
}

/// `file` owns the arrays in `images`.
ImageFile open_series(const std::shared_ptr<const NamedArrays>& file, const Chosen& images,
                      const ReadOptions& options, const Progress& progress) {
  std::vector<std::string> labels = find_labels(*file, images, options);
  const auto open = [=, own = images.size() == 1 ? labels : std::vector<std::string>()](
                        int i, const Progress& part) {
    const NamedArray& array = *images[i];
    const std::string format = fmt::format("{} \"{}\"", file->format, array.name);
    if (images.size() == 1) return open_array(format, array.read(part), options, own);
    ImageFile piece =
        open_array(format, array.read(part), options, {}, ArrayHints::Expected::one_picture);
    piece.labels.assign(piece.count, label_in_name(array.name, piece.count));
    return piece;
  };
  ImageFile series = joined(images.size(), open, progress);
  if (std::ssize(labels) == series.count) {
    series.labels = std::move(labels);
  } else if (images.size() > 1 &&
             std::ranges::count(series.labels, series.labels.front()) == series.count) {
    series.labels.clear();
  }
  return series;
}

}  // namespace

ImageFile open_named_arrays(const NamedArrays& file, const ReadOptions& options) {
  const auto kept = std::make_shared<const NamedArrays>(file);
  std::map<Part, Chosen> parts = choose_parts(*kept, options, options.part != Part::unnamed);
  if (options.part != Part::unnamed && parts.contains(options.part)) {
    return open_series(kept, parts[options.part], options, options.progress);
  }
  const auto open = [=](int i, const Progress& progress) {
    return open_series(kept, std::next(parts.begin(), i)->second, options, progress);
  };
  return joined(parts.size(), open, options.progress);
}

std::set<Part> parts_among(const NamedArrays& file, const ReadOptions& options) {
  std::set<Part> parts;
  for (const auto& [part, arrays] : choose_parts(file, options, true)) parts.insert(part);
  return parts.contains(Part::unnamed) ? std::set<Part>() : parts;
}

}  // namespace patchscope

#include "core/data/options.h"

#include "core/data/dataset.h"
#include "core/data/formats/array_layout.h"
#include "core/data/pixelwise.h"

namespace patchscope {
namespace {

bool takes_log(const Settings& settings) { return settings.flag("data.log"); }
bool mixes_pixels(const Settings& settings) { return !is_pixelwise(settings); }
bool whitens(const Settings& settings) {
  return mixes_pixels(settings) && settings.text("data.whitening") != "none";
}

std::vector<Setting> declare_data_settings() {
  std::vector<std::string> layouts = array_layouts();
  layouts.insert(layouts.begin(), "auto");
  std::vector<Setting> settings = {
      {.key = "data.patch_size",
       .label = "Patch size",
       .initial = 16,
       .low = 0,
       .high = 64,
       .help = "The side of a patch in pixels. 0 takes each item whole, whatever its size."},
      {.key = "data.patches",
       .label = "Patches",
       .initial = 0,
       .low = 0,
       .high = 2e7,
       .help = "The most training patches. 0 takes 100,000 from images, or every item that has the "
               "patch's size."},
      {.key = "data.colour",
       .label = "Colour",
       .initial = false,
       .help = "Keep red, green and blue. Otherwise colour is turned to grey."},
      {.key = "data.dequantise",
       .label = "Dequantise",
       .initial = true,
       .help = "Add uniform noise of one grey level to whole-number pixels. Without it, a density "
               "can gain without bound by peaking at the levels.",
       .advanced = true},
      {.key = "data.keep_flat",
       .label = "Keep flat patches",
       .initial = false,
       .help = "Also take patches of one value throughout, as from a clipped sky.",
       .advanced = true},
      {.key = "data.srgb_to_linear",
       .label = "sRGB to linear",
       .initial = false,
       .help = "Undo the sRGB curve, so that pixels are proportional to light."},
      {.key = "data.log",
       .label = "Log of intensity",
       .initial = false,
       .help = "Take the log of each pixel. It suits linear data, such as van Hateren's."},
      {.key = "data.log_floor",
       .label = "Floor of the log",
       .initial = 1.0 / 65535,
       .low = 1e-12,
       .high = 1,
       .logarithmic = true,
       .help = "Darker pixels are raised to this share of full scale before the log.",
       .advanced = true,
       .applies = takes_log},
      {.key = "data.downscale",
       .label = "Downscale by",
       .initial = 1,
       .low = 1,
       .high = 64,
       .help = "Average blocks of this many pixels a side first, which also hides JPEG artefacts."},
      {.key = "data.margin",
       .label = "Margin",
       .initial = 0,
       .low = 0,
       .high = 1024,
       .help = "Cut no patch from this many pixels at an image's edges.",
       .advanced = true},
      {.key = "data.remove_patch_mean",
       .label = "Remove patch means",
       .initial = true,
       .help = "Subtract each patch's own mean.",
       .advanced = true,
       .applies = mixes_pixels},
      {.key = "data.normalise",
       .label = "Scale each patch",
       .initial = "none",
       .choices = {"none", "norm", "variance"},
       .help = "Scale each patch to unit norm, or to unit variance per pixel.",
       .advanced = true,
       .applies = mixes_pixels},
      {.key = "data.centre",
       .label = "Centre",
       .initial = true,
       .help = "Subtract the training patches' mean. Without it, PCA is uncentred.",
       .advanced = true,
       .applies = mixes_pixels},
      {.key = "data.whitening",
       .label = "Whitening",
       .initial = "pca",
       .choices = {"pca", "zca", "none"},
       .help =
           "PCA gives the kept components unit variance. ZCA also turns them back into pixels, if "
           "they are as many as the pixels."},
      {.key = "data.components",
       .label = "Components",
       .initial = 100,
       .low = 0,
       .high = 4096,
       .help = "The most principal components to keep. 0 keeps all that vary.",
       .applies = whitens},
      {.key = "data.variance",
       .label = "Variance kept",
       .initial = 0.0,
       .low = 0,
       .high = 1,
       .help = "Above 0, keep the fewest components that hold this share of the variance, in place "
               "of data.components.",
       .applies = whitens},
      {.key = "data.split",
       .label = "Hold out",
       .initial = "region",
       .choices = {"region", "image"},
       .help =
           "With no test data, hold out small regions from all over each image, or whole images."},
      {.key = "data.held_out",
       .label = "Held-out patches",
       .initial = 0,
       .low = 0,
       .high = 1e6,
       .help = "The most held-out patches. 0 takes 1,000, or every test item that has the patch's "
               "size.",
       .advanced = true},
      {.key = "data.held_out_share",
       .label = "Held-out share",
       .initial = 0.1,
       .low = 0.01,
       .high = 0.5,
       .help =
           "How much of the data is set aside for held-out patches, when there are no test data.",
       .advanced = true},
      {.key = "data.seed",
       .label = "Seed of the patches",
       .initial = 0,
       .low = 0,
       .high = 4294967295,
       .help = "Picks the patches. The learner has a seed of its own.",
       .advanced = true},
      {.key = "data.full_scale",
       .label = "Full scale",
       .initial = 0.0,
       .low = 0,
       .high = 1e30,
       .help = "The value of white, such as 4095 for 12 bits in a 16-bit file. 0 goes by the "
               "number type or, for floats, picks 1, 255 or 65,535 by the largest value.",
       .advanced = true},
      {.key = "data.layout",
       .label = "Array layout",
       .initial = "auto",
       .choices = layouts,
       .help = "The axes of an array: n counts items, h and w are height and width, c is colour, "
               "and d is a flattened item.",
       .advanced = true},
      {.key = "data.item_order",
       .label = "Order within an item",
       .initial = "auto",
       .choices = item_orders(),
       .help = "How an item was flattened: row by row (hwc), one colour plane after another (chw), "
               "or column by column, as MATLAB does (cwh).",
       .advanced = true},
      {.key = "data.item_width",
       .label = "Width of an item",
       .initial = 0,
       .low = 0,
       .high = 65536,
       .help = "The width in pixels of a flattened item. 0 finds it from the data.",
       .advanced = true},
      {.key = "data.variable",
       .label = "Array name",
       .initial = "",
       .help = "Which array to read from an .npz, MATLAB or HDF5 file that holds several. A group, "
               "or a pattern such as img*, picks many.",
       .advanced = true},
  };
  for (Setting& setting : settings) setting.section = Section::data;
  return settings;
}

}  // namespace

const std::vector<Setting>& data_settings() {
  static const std::vector<Setting> settings = declare_data_settings();
  return settings;
}

DataOptions::DataOptions(const Settings& settings) {
  Settings all = default_settings(data_settings());
  pixelwise = is_pixelwise(settings);
  if (pixelwise) all.set("data.whitening", "none").set("data.remove_patch_mean", false);
  for (const Setting& setting : data_settings()) {
    if (!settings.contains(setting.key)) continue;
    const bool about_whitening = setting.key == "data.whitening" || setting.applies == whitens ||
                                 setting.applies == mixes_pixels;
    if (pixelwise && about_whitening) continue;
    all.set(setting.key, checked(setting, settings.at(setting.key)));
  }
  patch_size = all.integer("data.patch_size");
  patches = all.integer("data.patches");
  colour = all.flag("data.colour");
  dequantise = all.flag("data.dequantise");
  keep_flat = all.flag("data.keep_flat");
  srgb_to_linear = all.flag("data.srgb_to_linear");
  log = all.flag("data.log");
  log_floor = all.number("data.log_floor");
  downscale = all.integer("data.downscale");
  margin = all.integer("data.margin");
  remove_patch_mean = all.flag("data.remove_patch_mean");
  normalise = all.text("data.normalise");
  centre = all.flag("data.centre");
  whitening = all.text("data.whitening");
  components = all.integer("data.components");
  variance = all.number("data.variance");
  split = all.text("data.split");
  held_out = all.integer("data.held_out");
  held_out_share = all.number("data.held_out_share");
  seed = all.integer("data.seed");
  full_scale = all.number("data.full_scale");
  layout = all.text("data.layout");
  item_order = all.text("data.item_order");
  item_width = all.integer("data.item_width");
  variable = all.text("data.variable");
}

}  // namespace patchscope

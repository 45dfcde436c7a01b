#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/data/patch_facts.h"
#include "core/data/preprocess.h"
#include "core/data/report.h"

// From files and folders to whitened patches. Everything here throws InputError or Cancelled, and
// may run on any thread. A `data.*` key that `settings` lacks has its default.

namespace patchscope {

/// The `data.*` keys.
const std::vector<Setting>& data_settings();

struct Dataset {
  Preprocess preprocess;
  std::shared_ptr<const Matrix> train;     ///< (N, L), whitened.
  std::shared_ptr<const Matrix> held_out;  ///< (T, L). It shares no pixel with `train`.
  HeldOutFacts held_out_facts;
  Matrix examples;  ///< The first few hundred training patches, raw.

  std::vector<std::string> classes;  ///< Empty unless every patch has a label.

  std::vector<FileReport> files;
  std::int64_t flat_patches = 0;  ///< How many were drawn and left out.
  /// Of the raw patches, and so equal whenever the same data are loaded again, from wherever.
  std::string hash;
  /// What the user should be told: skipped files by name, patches left out.
  std::vector<std::string> notes;
};

/// Streams the images, cuts patches and fits the preprocessing to the training ones. With no
/// `test_paths`, part of the data is held out. Given `fitted`, it uses that and fits nothing. If
/// `only` lists any files, as list_files() names them, the others under the paths are left alone.
Dataset load_dataset(const Paths& paths, const Paths& test_paths, const Settings& settings,
                     const Progress& progress = {}, const Preprocess* fitted = nullptr,
                     const Paths& only = {});

/// As a new data set, with its own scale and split, but centred and whitened as `lender` does it.
/// `settings` have to agree with the lender's in all that comes before the whitening.
Dataset load_dataset_whitened_as(const Preprocess& lender, const Paths& paths,
                                 const Paths& test_paths, const Settings& settings,
                                 const Progress& progress = {});

/// Vectors that are already in the model's space, such as samples of a known model.
Dataset dataset_of(Matrix train, Matrix held_out);

struct Patches {
  Matrix whitened;
  HeldOutFacts facts;
  std::vector<FileReport> files;
  std::vector<std::string> notes;
};

/// Other data under a run's preprocessing, with nothing held out. Items that have the patch's
/// size come whole and in order; larger images give random patches. `count` is the most to take;
/// 0 means every whole item, or 1,000 patches. A run's `settings` go through for_later_data()
/// first.
Patches load_patches(const Paths& paths, const Preprocess& preprocess, const Settings& settings,
                     int count = 0, const Progress& progress = {});

/// The files and archives that loading would try, in its order. With no paths, the bundled
/// photographs.
Paths list_files(const Paths& paths, const Progress& progress = {});

/// Image `index` of a file as patches are cut from it: in shares of full scale, with the patch's
/// channels, and downscaled. So Image::copy_patch() gives raw patches.
Image load_image(const std::filesystem::path& file, int index, const Preprocess& preprocess,
                 const Settings& settings);

}  // namespace patchscope

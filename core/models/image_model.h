#pragma once

#include <functional>

#include "core/data/image.h"
#include "core/models/model.h"

namespace patchscope {

/// The id of the Measure that stands in for the likelihood of a model of whole images.
inline constexpr char kSampleDistance[] = "sample-distance";

/// The size of a sample.
struct Canvas {
  int height = 0;
  int width = 0;
  bool wraps = false;  ///< Opposite edges join, so that copies of the sample tile.
};

/// The state of a Markov chain over one image, in the model's space. It is a plain value, and may
/// go on under another model with the same channels. The chain lives on a torus. A picture
/// that wraps is all of it, and any other is its middle, with a margin that keeps the edges apart.
struct ImageChain {
  PatchShape shown;
  PatchShape torus;
  bool seamless = true;  ///< Whether filters also lie across the seams of the torus.
  Matrix position;       ///< (channels, pixels of the torus)
  Matrix velocity;
  std::vector<float> free;  ///< 1 for each pixel that may move and 0 for the others, or empty.
  std::uint64_t seed = 0;
  std::int64_t item = 0;  ///< Tells apart the chains of one seed.
  int steps = 0;

  /// The column of `position` for a pixel of the picture.
  int place(int y, int x) const {
    const int top = (torus.height - shown.height) / 2;
    const int left = (torus.width - shown.width) / 2;
    return (top + y) * torus.width + left + x;
  }
  Image picture() const;
};

/// How a chain is run to its end.
struct ChainRun {
  double effort = 1;  ///< Multiplies the number of steps.
  /// Ends with a few steps without noise, which leave the structure and remove the fine grain.
  bool smooth = false;
  /// If given, it sees the chain every few steps.
  std::function<void(const ImageChain&)> watch;
};

/// A stationary density over images of any size. Its preprocessing is pixelwise, and the vectors
/// that it has as a Model are crops.
class ImageModel : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "samples of any size";

  virtual PatchShape crop_shape() const = 0;
  /// Throws InputError if an image of this size is smaller than the filters, or too large for
  /// memory. It is quick.
  virtual void require_size(int height, int width) const = 0;

  /// −log p(x) of the chain's position on its torus, up to a constant. Writes the gradient too.
  virtual double energy(const ImageChain& chain, Matrix& gradient) const = 0;

  /// These two check the size, and begin from a Gaussian with the training images' spectrum.
  virtual ImageChain start_sample(const Canvas& canvas, std::uint64_t seed,
                                  std::int64_t item) const = 0;
  /// For the NaNs of `holed`, given its other pixels.
  virtual ImageChain start_filling(const Image& holed, std::uint64_t seed, std::int64_t item,
                                   const Progress& progress) const = 0;

  /// A `temperature` of 1 samples from the model, and 0 descends its energy.
  virtual void advance(ImageChain& chain, int steps, float temperature,
                       const Progress& progress) const = 0;
  /// How many steps make a sample of a new chain.
  virtual int chain_length() const = 0;

  Image finish(ImageChain chain, const ChainRun& run, const Progress& progress) const;
  /// (count, L): crops that cover one sample with `across` crops a side. They overlap if there are
  /// more than `across`² of them.
  Matrix crops_of_one_sample(int count, int across, std::uint64_t seed, std::int64_t item,
                             const Progress& progress) const;
};

}  // namespace patchscope

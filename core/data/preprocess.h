#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/data/patch_shape.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// What was taken from one patch, and is needed to give it back.
struct PatchLevel {
  float mean = 0;
  float norm = 1;
};

/// The way from pixels to a model's space, and back. Every matrix has one patch a row.
///
///   raw       (N, D)  pixels as shares of full scale, so 0 to 1 for an ordinary image
///   prepared  (N, D)  after sRGB to linear, the log, and each patch's own mean and norm
///   whitened  (N, L)  whiten · (prepared − mean)
struct Preprocess {
  PatchShape shape;
  /// The value that stands for full scale in the training files' own units.
  double pixel_scale = 1;
  /// Whether those files' number type implied it, as 8 and 16 bits do. If not, later files of
  /// floats are taken to have the same units.
  bool scale_from_type = false;
  /// Whether `data.full_scale` gave it. Then it holds for later files of 16 bits too.
  bool scale_was_set = false;
  /// The training pixels' largest magnitude, as a share of full scale; 0 if it is not known.
  double peak = 0;
  /// The rules by which the training files were read and split. A run can resume only on the same
  /// patches, so one that version 0.1 made keeps rules 1 for its own files.
  int reading_version = 1;
  bool srgb_to_linear = false;
  bool log = false;
  double log_floor = 1.0 / 65535;  ///< As a share of full scale.
  bool remove_patch_mean = false;
  double patch_norm = 0;  ///< Each patch is scaled to this norm; 0 leaves it alone.
  /// The run file held only a model, whose input is (N, L) vectors as they are.
  bool as_is = false;
  /// A model of whole images needs its pixels to keep their places. Then L = D, and the matrices
  /// below have a row and a column for each channel, and act on each pixel alone.
  bool pixelwise = false;

  std::vector<float> mean;  ///< (D); zeros for uncentred PCA.
  Matrix whiten;            ///< (L, D)
  Matrix dewhiten;          ///< (D, L)
  /// All D of the prepared patches' principal components, largest first, one a row.
  std::vector<float> eigenvalues;
  Matrix eigenvectors;

  /// For a run file that holds only a model.
  static Preprocess identity(int dimension);

  int dimension() const { return pixelwise ? shape.size() : whiten.rows(); }
  /// The share of the prepared patches' variance that survives whitening.
  double variance_kept() const;
  /// For values read from a file: throws InputError unless all shapes agree and all is finite.
  void validate() const;

  /// Raw to whitened.
  Matrix apply(const Matrix& raw) const;
  /// The first half of apply(). `levels`, if given, receives one entry a patch.
  Matrix prepare(Matrix raw, std::vector<PatchLevel>* levels = nullptr) const;
  /// The second half of apply().
  Matrix project(const Matrix& prepared, const Progress& progress = {}) const;

  /// Whitened basis vectors as pictures (N, D), through de-whitening.
  Matrix basis_pixels(const Matrix& vectors) const;
  /// Whitened filters as the weights (N, D) that they give to pixels: the transposed whitening.
  Matrix filter_pixels(const Matrix& vectors) const;
  /// Whitened patches or samples as prepared ones: de-whitening, plus the mean.
  Matrix patch_pixels(const Matrix& whitened) const;
  /// Prepared to raw: the reverse of prepare().
  Matrix unprepare(Matrix prepared, std::span<const PatchLevel> levels) const;

  /// The part of prepare() that treats each pixel alone (sRGB and the log), and its reverse.
  void apply_tone(std::span<float> pixels) const;
  void undo_tone(std::span<float> pixels) const;
  /// The sum of the logarithms of apply_tone()'s slopes. A pixel below the floor counts as at it.
  double log_tone_jacobian(std::span<const float> pixels) const;

  bool operator==(const Preprocess&) const = default;
};

}  // namespace patchscope

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/patch_shape.h"
#include "core/numeric/matrix.h"

// The plain values by which a model describes itself, so that no page switches on its kind.

namespace patchscope {

struct Summary {
  std::string title;     ///< "Bilinear, correlated log-normal d"
  std::string equation;  ///< Plain Unicode text.
  std::string citation;
  int size = 0;  ///< The "size" column of a likelihood table.
};

/// A basis returns to pixels through de-whitening, a filter through the transposed whitening.
enum class BankRole { basis, filter };

struct FilterBank {
  std::string id;      ///< Lower-case ASCII, for view names: "phi", "c", "w".
  std::string symbol;  ///< "Φ"
  std::string title;   ///< "Basis functions"
  BankRole role = BankRole::basis;
  Matrix vectors;         ///< (count, L), in the whitened space.
  int sheet_columns = 0;  ///< Above 0 if the vectors lie on a topographic sheet of this width.
  /// If given, the vectors are pictures of this shape, as a convolution's filters are.
  std::optional<PatchShape> shape;
};

/// Weights that tie the vectors of one bank into groups.
struct Grouping {
  std::string id;  ///< "psi", "theta", "omega", "p"
  std::string symbol;
  std::string title;
  std::string meaning;  ///< A plain sentence on what the members of a group share.
  int bank = 0;
  Matrix weights;         ///< (groups, vectors), signed.
  int depth = 10;         ///< How many members the paper's figure shows.
  bool coupling = false;  ///< The weights are symmetric, and group i is vector i with its partners.
};

/// A run of columns in what Encoder::encode returns.
struct LatentBlock {
  std::string symbol;  ///< "c"
  std::string meaning;
  int first = 0;
  int count = 0;
  float low = 0;  ///< The usual range, for sliders.
  float high = 1;
  bool logarithmic = false;
};

/// A density to draw over a histogram of Learner::posterior_values().
struct PriorCurve {
  std::string variable;  ///< The axis label: "log d"
  std::vector<double> x;
  std::vector<double> density;  ///< Empty where the prior has no closed form.
};

/// A picture of one patch that only this kind of model can make.
struct Reconstruction {
  std::string title;
  Matrix patches;  ///< (count, L)
};

}  // namespace patchscope

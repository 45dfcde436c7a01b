#pragma once

#include "core/models/model.h"

namespace patchscope {

/// One symbol of a model, with its value for one patch.
struct DiagramNode {
  enum class Kind {
    vector,   ///< `values` is a single row.
    weights,  ///< `values` is a matrix.
    bank,     ///< `values` holds a vector of the whitened space in each row.
    patch,    ///< `values` is one whitened patch.
    noise,    ///< `values` is a difference of whitened patches.
  };

  std::string symbol;   ///< As in Summary::equation, if it appears there.
  std::string meaning;  ///< A plain sentence.
  Kind kind = Kind::vector;
  Matrix values;

  float column = 0;
  float row = 0;
  std::vector<int> inputs;  ///< The nodes from which an arrow leads here.
  BankRole role = BankRole::basis;
  std::optional<PatchShape> shape;  ///< As in FilterBank.
};

using Diagram = std::vector<DiagramNode>;

/// For a model whose structure its banks, groupings and latents do not tell.
class Diagrammed : public virtual Model {
 public:
  static constexpr std::string_view kOffers = "a diagram";

  /// `patch` is a single row, and `code` is its latents if the model is an Encoder.
  virtual Diagram diagram(const Matrix& patch, const Matrix& code) const = 0;
};

/// The model's own diagram, or else a row for each bank that leads between the patch and a block of
/// latents. It infers the latents of `patch`, which may be slow.
Diagram diagram_of(const Model& model, const Matrix& patch, const Progress& progress = {});

}  // namespace patchscope
